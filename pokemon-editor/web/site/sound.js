// Plays the game's sound. Browsers keep a page silent until the first press.

const CHANNELS = ["music", "effect", "jingle"];
const SAMPLE_RATE = 44100;
/** Seconds of music that are kept queued, and the least that is asked for at once. */
const [AHEAD, CHUNK] = [0.4, 0.1];
const FADE = 0.04;
const RETRY_INTERVAL_MS = 1000;

export class Speaker {
  #context = new AudioContext({ sampleRate: SAMPLE_RATE });
  #music = this.#gain(this.#context.destination);
  #effects = this.#gain(this.#context.destination);
  /** The piece that is playing has a node to itself, so that cutting it off stops all that is queued. */
  #piece = this.#gain(this.#music);
  #queuedUntil = 0;
  #hushedUntil = 0;
  #levels = new Map();

  constructor() {
    for (const press of ["keydown", "pointerdown", "pointerup"]) addEventListener(press, () => this.#context.resume());
    document.addEventListener("visibilitychange", () => this.#context[document.hidden ? "suspend" : "resume"]());
    // A browser suspends the context when the output device is lost, and does not resume it when one returns.
    setInterval(() => {
      const mayPlay = !document.hidden && navigator.userActivation?.hasBeenActive;
      if (mayPlay && this.#context.state !== "running") this.#context.resume().catch(() => {});
    }, RETRY_INTERVAL_MS);
  }

  /** Each is from 0 to 1. Squaring makes the steps sound even. */
  setVolumes([music, effects]) {
    const now = this.#context.currentTime;
    for (const [node, share] of [[this.#music, now < this.#hushedUntil ? 0 : music], [this.#effects, effects]]) {
      if (this.#levels.get(node) !== share) node.gain.setTargetAtTime(share ** 2, now, FADE);
      this.#levels.set(node, share);
    }
  }

  samplesWanted() {
    const lack = AHEAD - Math.max(0, this.#queuedUntil - this.#context.currentTime);
    return this.#context.state === "running" && lack >= CHUNK ? Math.round(lack * SAMPLE_RATE) : 0;
  }

  /** `samples` are left and right in turn. */
  playSamples(channel, samples) {
    if (samples.length === 0) return;
    const buffer = this.#context.createBuffer(2, samples.length / 2, SAMPLE_RATE);
    for (const side of [0, 1]) {
      const own = buffer.getChannelData(side);
      for (let at = 0; at < own.length; at++) own[at] = samples[at * 2 + side];
    }
    if (CHANNELS[channel] !== "music") return this.#playOnce(channel, buffer);
    // Chunks join without a click only if each starts on a whole sample.
    const start = Math.round(Math.max(this.#queuedUntil, this.#context.currentTime + FADE) * SAMPLE_RATE) / SAMPLE_RATE;
    this.#source(buffer, this.#piece).start(start);
    this.#queuedUntil = start + buffer.duration;
  }

  stopMusic() {
    this.#piece.disconnect();
    this.#piece = this.#gain(this.#music);
    this.#queuedUntil = 0;
  }

  #playOnce(channel, buffer) {
    if (this.#context.state !== "running") return;
    if (CHANNELS[channel] === "jingle") this.#hushedUntil = this.#context.currentTime + buffer.duration;
    this.#source(buffer, this.#effects).start();
  }

  #source(buffer, output) {
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(output);
    return source;
  }

  #gain(output) {
    const node = this.#context.createGain();
    node.connect(output);
    return node;
  }
}
