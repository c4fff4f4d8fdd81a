// Plays a site of the `classic` pack in a real browser. `.ci/web` runs it.

const assert = require("node:assert/strict");
const { readFile } = require("node:fs/promises");
const { createServer } = require("node:http");
const { basename, extname, join } = require("node:path");
const { after, before, test } = require("node:test");
const { chromium, devices } = require("playwright-core");

const { CHROMIUM, SHOTS, SITE } = process.env;
const KEY_PREFIX = "pokemon-kit/classic/";
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };

const server = createServer(async (request, response) => {
  const name = basename(request.url.split("?")[0]) || "index.html";
  const body = await readFile(join(SITE, name)).catch(() => null);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
});
let browser;

before(async () => {
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--autoplay-policy=document-user-activation-required"] });
});

after(async () => {
  await browser?.close();
  server.close();
});

/** Returns the site's bundle after `edit` has changed its files, a map from path to bytes. See `src/bundle.rs`. */
async function editBundle(edit) {
  const bundle = await readFile(join(SITE, "pack.bin"));
  let offset = 0;
  const readPart = () => bundle.subarray(offset + 4, (offset += 4 + bundle.readUInt32LE(offset)));
  const files = new Map();
  while (offset < bundle.length) files.set(readPart().toString(), readPart());
  await edit(files);
  const parts = [...files].flat().map((part) => Buffer.from(part));
  return Buffer.concat(parts.flatMap((part) => [Buffer.from(Uint32Array.of(part.length).buffer), part]));
}

/** A player who knows only what is on screen. */
class Player {
  static async open(t, { device = { viewport: { width: 800, height: 480 } }, prepare = () => {}, editPack, context } = {}) {
    const page = await (context ?? (await browser.newContext(device))).newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    t.after(() => page.context().close().then(() => assert.deepEqual(errors, [])));
    await page.addInitScript(prepare);
    if (editPack) await page.route("**/pack.bin", async (route) => route.fulfill({ body: await editBundle(editPack) }));
    await page.goto(`http://127.0.0.1:${server.address().port}/?seed=1`);
    const player = Object.assign(new Player(), { page });
    await player.until((seen) => seen.menu.length > 0);
    return player;
  }

  see = () => this.page.evaluate(() => window.observation);
  shoot = (name) => this.page.screenshot({ path: join(SHOTS, `${name}.png`) });

  /** Waits, calling `act` with what is on screen, until `isDone`. */
  async until(isDone, act = () => {}) {
    for (const end = Date.now() + 120_000; Date.now() < end; await this.page.waitForTimeout(50)) {
      const seen = await this.see();
      if (seen && isDone(seen)) return seen;
      if (seen) await act(seen);
    }
    assert.fail(`stuck at ${JSON.stringify(await this.see())}`);
  }

  async press(key) {
    await this.page.keyboard.press(key);
    await this.page.evaluate(() => new Promise((done) => setTimeout(() => requestAnimationFrame(() => requestAnimationFrame(done)), 100)));
  }

  /** Presses on through messages. */
  readUntil(isDone, confirm = () => this.press("Enter")) {
    return this.until(isDone, (seen) => seen.text && !seen.busy && seen.menu.length === 0 && confirm());
  }

  async choose(label) {
    const { menu } = await this.until((seen) => !seen.busy && seen.menu.some((entry) => entry.includes(label)));
    const wanted = menu.findIndex((entry) => entry.includes(label));
    const keys = menu.includes("Fight") ? ["ArrowDown", "ArrowRight"] : ["ArrowDown"];
    let presses = 0;
    await this.until((seen) => seen.cursor === wanted, () => this.press(keys[presses++ % keys.length]));
    await this.press("Enter");
  }

  async newGame() {
    await this.choose("New game");
    await this.until((seen) => seen.screens.includes("dialogue"));
    return this.readUntil(isFree);
  }

  /** Opens the game in another tab of the same browser. */
  openTab = (t) => Player.open(t, { context: this.page.context() });

  /** The parsed value of one of the game's keys in local storage, or null. */
  async readStorage(name) {
    return JSON.parse(await this.page.evaluate((key) => localStorage.getItem(key), KEY_PREFIX + name));
  }

  writeStorage(name, text) {
    return this.page.evaluate(([key, value]) => localStorage.setItem(key, value), [KEY_PREFIX + name, text]);
  }

  waitForText = (pattern) => this.until((seen) => pattern.test(seen.text));
  waitForSlots = () => this.readUntil((seen) => seen.screens.at(-1) === "slots" && !seen.busy);

  /** Walks to the tall grass and flees from a battle, after which the game autosaves. */
  async fleeFromBattle() {
    const { position: home } = await this.see();
    // South to the tall grass, then up and down in it.
    await this.until(
      (seen) => seen.screens.length > 1,
      async (seen) => {
        const key = seen.position[1] < home[1] + 8 ? "ArrowDown" : "ArrowUp";
        await this.page.keyboard.press(key, { delay: 200 });
      },
    );
    await this.readUntil((seen) => seen.menu.includes("Fight") && !seen.busy);
    await this.shoot("battle");
    return this.until(isFree, (seen) => (seen.menu.includes("Fight") ? this.choose("Run") : this.press("Enter")));
  }

  async importFile(name, text) {
    await this.choose("Manage saves");
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.choose("Import from a file")]);
    await chooser.setFiles({ name, mimeType: "application/json", buffer: Buffer.from(text) });
  }

  /** Reloads the page, unless it warns first. Returns whether it warned. */
  async tryReload() {
    const warned = this.page.waitForEvent("dialog").then((dialog) => dialog.dismiss().then(() => true));
    const reloaded = this.page.waitForEvent("load").then(() => false);
    await this.page.evaluate(() => void setTimeout(() => location.reload()));
    return Promise.any([warned, reloaded]);
  }

  async save() {
    await this.press("Escape");
    await this.choose("Save");
    await this.waitForSlots();
    await this.press("Enter");
    return (await this.until((seen) => seen.screens.at(-1) === "dialogue")).text;
  }
}

const isFree = (seen) => seen.screens.join() === "field" && !seen.busy;

test("a player battles, saves, reloads and continues, and hears it", async (t) => {
  const player = await Player.open(t, {
    prepare: () => {
      const start = AudioBufferSourceNode.prototype.start;
      window.loudest = 0;
      AudioBufferSourceNode.prototype.start = function (...when) {
        window.loudest = this.buffer.getChannelData(0).reduce((a, b) => Math.max(a, b), window.loudest);
        start.apply(this, when);
      };
    },
  });
  assert.equal(await player.page.title(), "Pocket Meadow");
  await player.shoot("title");
  const { position: home } = await player.newGame();
  assert.ok((await player.page.evaluate("loudest")) > 0.02);

  const left = await player.fleeFromBattle();
  assert.notDeepEqual(left.position, home);

  assert.match(await player.save(), /saved/i);
  await player.page.reload();
  await player.choose("Continue");
  const back = await player.until(isFree, (seen) => seen.screens.at(-1) === "slots" && player.press("Enter"));
  assert.deepEqual([back.position, back.party], [left.position, left.party]);
  await player.shoot("continued");
});

test("the mouse opens the menu and chooses from it", async (t) => {
  const player = await Player.open(t);
  await player.newGame();
  await player.page.click("canvas", { button: "right" });
  const { menu } = await player.until((seen) => seen.menu.length > 0);
  const { width, height } = await player.page.locator("canvas").boundingBox();
  await player.page.click("canvas", { position: { x: width * 0.9, y: height * 0.12 } });
  await player.until((seen) => seen.screens.length === 3 && seen.menu.join() !== menu.join());
});

test("a phone plays with the buttons on screen", async (t) => {
  const player = await Player.open(t, { device: devices["Pixel 7"] });
  const confirm = () => player.page.getByLabel("Confirm").tap();
  await player.until((seen) => seen.map, confirm);
  await player.until((seen) => seen.screens.includes("dialogue"));
  const { position } = await player.readUntil(isFree, confirm);
  await player.until((seen) => seen.position[0] > position[0], () => player.page.tap("[data-way=right]"));
  await player.shoot("phone");
  await player.page.getByText("Menu", { exact: true }).tap();
  await player.until((seen) => seen.menu.includes("Save"));
  await player.page.setViewportSize({ width: 839, height: 360 });
  await player.shoot("phone-sideways");
});

/** Dispatches a key event in which `key` is what some layout types for the physical key `code`. */
const sendKey = (page, type, code, key) => page.dispatchEvent("body", type, { code, key });

test("keys are bound by position, and are released after Shift changes", async (t) => {
  const player = await Player.open(t);
  let { position } = await player.newGame();
  for (const [code, key, releasedKey, step] of [["KeyA", "q", "Q", -1], ["KeyD", "в", "В", 1]]) {
    await sendKey(player.page, "keydown", code, key);
    await player.until((seen) => Math.sign(seen.position[0] - position[0]) === step);
    await sendKey(player.page, "keyup", code, releasedKey);
    await player.page.waitForTimeout(500);
    ({ position } = await player.see());
    await player.page.waitForTimeout(700);
    assert.deepEqual((await player.see()).position, position);
  }
});

test("the naming screen takes typed and composed text", async (t) => {
  const editPack = (files) => files.set("pack.ron", files.get("pack.ron").toString().replace("script: [", "$&NameHero,"));
  const player = await Player.open(t, { editPack });
  await player.choose("New game");
  await player.until((seen) => seen.typing);
  await player.page.keyboard.type("Zx");
  const devtools = await player.page.context().newCDPSession(player.page);
  await devtools.send("Input.imeSetComposition", { text: "e'", selectionStart: 2, selectionEnd: 2 });
  await player.shoot("composing");
  await devtools.send("Input.insertText", { text: "é" });
  await player.until((seen) => seen.text.endsWith(" Zxé"));
  await player.press("Backspace");
  await player.until((seen) => seen.text.endsWith(" Zx"));
  await player.press("Enter");
  await player.until((seen) => !seen.typing);
});

test("a recording repeats between its loop points, and resumes after the browser suspends the sound", async (t) => {
  const player = await Player.open(t, {
    editPack: async (files) => {
      files.delete("music/title.notes");
      files.set("music/title.flac", await readFile(join(__dirname, "../../../pokemon-lib/tests/fixtures/media/loop.flac")));
    },
    prepare: () => {
      const start = AudioBufferSourceNode.prototype.start;
      window.samples = [];
      AudioBufferSourceNode.prototype.start = function (...when) {
        window.audioContext = this.context;
        window.samples.push(...this.buffer.getChannelData(0));
        start.apply(this, when);
      };
    },
  });
  await player.press("KeyQ");
  await player.page.waitForFunction("samples.length > 10000");
  await player.page.evaluate("audioContext.suspend()");
  await player.page.waitForFunction("samples.length > 100000");
  const samples = await player.page.evaluate("samples");
  // The file is 440 Hz at 8 kHz, and loops from frame 2000 to 6001. At 1.6 s it is in its second repeat.
  for (let index = 70_560; index < 70_660; index++) {
    const frame = (index * 8000) / 44_100 - 2 * 4001;
    assert.ok(Math.abs(samples[index] - 0.5 * Math.sin((2 * Math.PI * 440 * frame) / 8000)) < 0.01, `sample ${index}`);
  }
});

test("a tab does not replace a slot that another has just filled, and a write keeps a backup", async (t) => {
  const first = await Player.open(t);
  await first.newGame();
  await first.press("Escape");
  await first.choose("Save");
  await first.waitForSlots();
  const second = await first.openTab(t);
  await second.newGame();
  assert.match(await second.save(), /was saved/);
  const expected = await second.readStorage("slot1");
  await second.page.close();

  await first.choose("Slot 1: Empty");
  await first.waitForText(/another program has just changed this slot/);
  assert.deepEqual(await first.readStorage("slot1"), expected);
  await first.waitForSlots();
  await first.choose("Slot 1");
  await first.choose("Yes");
  await first.waitForText(/was saved/);
  assert.deepEqual(await first.readStorage("slot1.backup"), expected);

  await first.writeStorage("slot1", "{");
  await first.page.reload();
  await first.choose("Continue");
  await first.choose("damaged, but it has a backup");
  await first.choose("Yes");
  await first.until(isFree);
});

test("two tabs keep each other's autosave and options", async (t) => {
  const first = await Player.open(t);
  const second = await first.openTab(t);
  for (const [player, option] of [[first, "Text speed"], [second, "Always run"]]) {
    await player.choose("Options");
    await player.choose(option);
    await player.press("Escape");
  }
  const { text_speed, always_run } = await second.readStorage("options");
  assert.deepEqual([text_speed, always_run], ["Fast", true]);

  for (const player of [first, second]) {
    await player.newGame();
    await player.fleeFromBattle();
  }
  await first.page.close();
  await second.page.reload();
  await second.choose("Continue");
  const { menu } = await second.waitForSlots();
  assert.deepEqual(menu.slice(3).map((label) => label.split(":")[0]), ["Autosave", "Older autosave", "Manage saves"]);
  await second.shoot("older-autosave");
  await second.choose("Older autosave");
  await second.until(isFree);
});

test("a save is exported with its local date, and imported only after asking", async (t) => {
  const player = await Player.open(t, { device: { viewport: { width: 800, height: 480 }, timezoneId: "Asia/Kolkata" } });
  await player.newGame();
  await player.save();
  await player.page.reload();
  await player.choose("Continue");
  await player.choose("Manage saves");
  await player.choose("Export to a file");
  const [download] = await Promise.all([player.page.waitForEvent("download"), player.choose("Slot 1")]);
  const exported = JSON.parse(await readFile(await download.path(), "utf8"));
  assert.deepEqual(exported, await player.readStorage("slot1"));
  assert.match(exported.saved_at, /\+05:30$/);
  assert.ok(Math.abs(Date.parse(exported.saved_at) - Date.now()) < 600_000);
  assert.equal(download.suggestedFilename(), `classic-slot1-${exported.saved_at.slice(0, 10)}.json`);
  const { menu } = await player.waitForSlots();
  assert.ok(menu[0].endsWith(exported.saved_at.slice(0, 16).replace("T", " ")), menu[0]);

  await player.importFile("truncated.json", '{"version": 2, "pa');
  await player.waitForText(/not imported.*truncated.json:1:.*cut short/);
  await player.waitForSlots();
  await player.importFile("edited.json", JSON.stringify({ ...exported, progress: { ...exported.progress, name: "Zoë" } }));
  await player.waitForText(/slot for the imported save/);
  await player.choose("Slot 1");
  const question = await player.until((seen) => seen.menu.includes("Yes"));
  assert.equal(question.menu[question.cursor], "No");
  assert.deepEqual(await player.readStorage("slot1"), exported);
  await player.choose("Yes");
  await player.waitForText(/was imported/);
  assert.equal((await player.readStorage("slot1")).progress.name, "Zoë");
  assert.deepEqual(await player.readStorage("slot1.backup"), exported);
});

test("a format-1 save and its options load from local storage", async (t) => {
  const player = await Player.open(t);
  const party = [{ species: "daubit", level: 5, hp: 9 }];
  const progress = { name: "Wren", position: { map: "town", at: [5, 5] }, party, money: 321 };
  await player.writeStorage("slot2", JSON.stringify({ version: 1, pack: "classic", progress }));
  await player.writeStorage("options", '{"text_speed":"Instant"}');
  await player.page.reload();
  await player.choose("Options");
  await player.waitForText(/Instant/);
  await player.press("Escape");
  await player.choose("Continue");
  await player.choose("Slot 2: Wren");
  assert.equal((await player.until(isFree)).money, 321);
});

test("leaving the page warns only while there is unsaved progress", async (t) => {
  const player = await Player.open(t);
  await player.newGame();
  assert.equal(await player.tryReload(), true);
  await player.save();
  assert.equal(await player.tryReload(), false);
});

test("mute is remembered", async (t) => {
  const player = await Player.open(t, {
    prepare: () => {
      const setTarget = AudioParam.prototype.setTargetAtTime;
      window.gains = [];
      AudioParam.prototype.setTargetAtTime = function (gain, ...timing) {
        window.gains.push(gain);
        return setTarget.call(this, gain, ...timing);
      };
    },
  });
  for (const isMuted of [true, false]) {
    await player.press("m");
    await player.page.reload();
    await player.until((seen) => seen.menu.length > 0);
    assert.equal(await player.page.evaluate("Math.max(...gains) === 0"), isMuted);
  }
});

const troubles = {
  full: () => {
    for (let size = 1 << 22, count = 0; size > 0; ) {
      try {
        localStorage.setItem(count++, "-".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  },
  blocked: () => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Access is denied", "SecurityError");
      },
    });
  },
};

for (const [trouble, prepare] of Object.entries(troubles)) {
  test(`storage that is ${trouble} is named at the start and on saving`, async (t) => {
    const player = await Player.open(t, { prepare });
    assert.match(await player.page.getByRole("alert").textContent(), new RegExp(`not save.*${trouble}`));
    await player.newGame();
    assert.match(await player.save(), new RegExp(trouble));
    await player.press("Enter");
    await player.shoot(trouble);
  });
}
