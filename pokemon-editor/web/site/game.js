// Loads the module and the pack, and runs a frame whenever the browser draws one.

import { downloadFile, pickFile } from "./files.js";
import { listen, setImeAllowed } from "./input.js";
import { Speaker } from "./sound.js";
import * as storage from "./storage.js";

const [canvas, notice, reading] = ["canvas", "#notice", "#reading"].map((name) => document.querySelector(name));
const speaker = new Speaker();
let game;
let hasFailed = false;

const bytes = (at, length) => new Uint8Array(game.memory.buffer, at, length);
const text = (at, length) => new TextDecoder().decode(bytes(at, length));

function send(data) {
  const sent = typeof data === "string" ? new TextEncoder().encode(data) : data;
  bytes(game.inbox(sent.length), sent.length).set(sent);
}

function fail(cause) {
  if (!hasFailed) notice.textContent = `The game cannot run: ${cause}`;
  hasFailed = true;
}

/** What the module imports. Each is declared in `src/page.rs`. */
const page = {
  show_pixels(at, length) {
    const pixels = new Uint8ClampedArray(game.memory.buffer, at, length);
    canvas.getContext("2d").putImageData(new ImageData(pixels, canvas.width), 0, 0);
  },
  show_status(at, length) {
    const { title, heals, volumes, ime, seen } = JSON.parse(text(at, length));
    const words = [seen.text, seen.menu[seen.cursor]].filter(Boolean).join(". ");
    if (reading.textContent !== words) reading.textContent = words;
    if (document.title !== title) document.title = title;
    document.querySelector("[data-button=heal]").hidden = !heals;
    speaker.setVolumes(volumes);
    setImeAllowed(ime);
    // What the player sees, for the page's other scripts and for tests.
    window.observation = seen;
  },
  show_failure: (at, length) => fail(text(at, length)),
  play_samples: (channel, at, count) => speaker.playSamples(channel, new Float32Array(game.memory.buffer, at, count * 2)),
  stop_music: () => speaker.stopMusic(),
  read_storage(at, length) {
    const value = storage.read(text(at, length));
    if (value !== null) send(value);
    return value !== null;
  },
  write_storage(keyAt, keyLength, at, length) {
    const cause = storage.write(text(keyAt, keyLength), text(at, length));
    if (cause) send(cause);
    else notice.textContent = "";
    return !cause;
  },
  remove_storage(at, length) {
    const cause = storage.remove(text(at, length));
    if (cause) send(cause);
    return !cause;
  },
  list_storage: () => send(JSON.stringify(storage.listKeys())),
  get_unix_milliseconds: () => Date.now(),
  get_utc_offset_minutes: () => -new Date().getTimezoneOffset(),
  download_file: (nameAt, nameLength, at, length) => downloadFile(text(nameAt, nameLength), text(at, length)),
  pick_file: () => void pickFile().then(finishImport, failImport),
};

/** `file` is null if the player cancelled. */
function finishImport(file) {
  if (!file) return game.cancel_import();
  const name = new TextEncoder().encode(file.name);
  const data = new Uint8Array(name.length + file.contents.length);
  data.set(name);
  data.set(file.contents, name.length);
  send(data);
  game.finish_import(name.length);
}

function failImport(error) {
  send(error.message);
  game.fail_import();
}

/** Each of the game's pixels is a whole number of the display's, unless room is short or the display too fine to tell. */
function fit() {
  const { width, height } = canvas.parentElement.getBoundingClientRect();
  const most = Math.min(width / canvas.width, height / canvas.height) * devicePixelRatio;
  const scale = most >= 2 && devicePixelRatio < 2 ? Math.floor(most) : most;
  canvas.style.width = `${(canvas.width * scale) / devicePixelRatio}px`;
}

async function download(name) {
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} is missing (${response.status})`);
  return new Uint8Array(await response.arrayBuffer());
}

async function run() {
  const [module, pack] = await Promise.all([download("game.wasm"), download("pack.bin")]);
  game = (await WebAssembly.instantiate(module, { page })).instance.exports;
  const trouble = storage.trouble();
  notice.textContent = trouble ? `You can play, but not save: ${trouble}.` : "";
  send(pack);
  game.start(Number(new URLSearchParams(location.search).get("seed") ?? Math.random() * 2 ** 32));

  addEventListener("beforeunload", (event) => {
    if (!hasFailed && game.has_unsaved_progress()) event.preventDefault();
  });

  const events = listen(canvas);
  for (let before = performance.now(); !hasFailed; ) {
    const now = await new Promise(requestAnimationFrame);
    const clock = new Date();
    send(JSON.stringify(events.splice(0)));
    game.frame((now - before) / 1000, clock.getHours() * 60 + clock.getMinutes());
    game.more_music(speaker.samplesWanted());
    if (game.has_store_work()) await storage.runLocked(game.serve_store);
    before = now;
  }
}

new ResizeObserver(fit).observe(canvas.parentElement);
run().catch((error) => fail(error.message));
