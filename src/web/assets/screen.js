// Painting the films that the daemon sends, with the renderer's own pieces.

import { ask, sleep } from "./common.js";

const WIDTH = 320;
const HEIGHT = 240;
const CELL = 16;
const POLLING_MS = 250;

const atlas = Object.assign(new Image(), { src: "/art.png" });
const [{ places, rate }] = await Promise.all([ask("/art.json"), atlas.decode()]);

/** Ticks in a second. */
export const RATE = rate;

/** The frames of one game, which may come in several films. */
export class Reel {
  frames = [];
  /** For each cell, [frame, piece] for each time that it changed. */
  #cells = new Map();

  constructor(film) {
    this.first = film.from;
    this.add(film);
  }

  /** The number of the first frame that it lacks. */
  get end() {
    return this.first + this.frames.length;
  }

  frame(number) {
    return this.frames[number - this.first];
  }

  add(film) {
    for (const frame of film.frames) {
      for (const [column, row, piece] of frame.tiles) {
        const changes = this.#cells.get(cellKey(column, row)) ?? [];
        if (changes.at(-1)?.[1] !== piece) changes.push([this.end, piece]);
        this.#cells.set(cellKey(column, row), changes);
      }
      this.frames.push(frame);
    }
  }

  /** Adds a live game's frames as they come, until it ends or is no longer wanted. */
  async follow(path, isWanted = () => true) {
    while (isWanted()) {
      const { over, film } = await ask(`${path}?from=${this.end - 1}`);
      // The last frame came before the keys that answered it.
      this.frames.at(-1).keys = film.frames.shift().keys;
      this.add(film);
      if (over && !film.more) return;
      if (!film.more) await sleep(POLLING_MS);
    }
  }

  paint(canvas, number) {
    const frame = this.frame(number);
    if (canvas.width !== WIDTH) Object.assign(canvas, { width: WIDTH, height: HEIGHT });
    const pen = canvas.getContext("2d", { alpha: false });
    const [left, top] = frame.camera;
    const put = ([piece, x, y]) => {
      const [fromX, fromY, width, height] = places[piece];
      pen.drawImage(atlas, fromX, fromY, width, height, x - left, y - top, width, height);
    };
    frame.behind.forEach(put);
    for (let column = Math.floor(left / CELL); column * CELL < left + WIDTH; column++) {
      for (let row = Math.floor(top / CELL); row * CELL < top + HEIGHT; row++) {
        const piece = this.#cells.get(cellKey(column, row))?.findLast(([since]) => since <= number)?.[1];
        if (piece != null) put([piece, column * CELL, row * CELL]);
      }
    }
    frame.before.forEach(put);
    for (let index = frame.paths.length - 1; index >= 0; index--) {
      Object.assign(pen, index ? { strokeStyle: "#e5484d", lineWidth: 1 } : { strokeStyle: "#ffd747", lineWidth: 2 });
      pen.beginPath();
      for (const [x, y] of frame.paths[index]) pen.lineTo(x - left, y - top);
      pen.stroke();
    }
    canvas.dataset.frame = number;
  }
}

const cellKey = (column, row) => column * 512 + row;

/** Calls `advance` with the ticks that have passed, whenever some have. Returns the function that stops it. */
export function everyTick(advance, speed = () => 1) {
  let last = performance.now();
  let owed = 0;
  let request = requestAnimationFrame(function beat() {
    request = requestAnimationFrame(beat);
    const now = performance.now();
    // A hidden tab gets no frames, and must not catch up when it returns.
    owed += (Math.min(now - last, 250) / 1000) * RATE * speed();
    last = now;
    const ticks = Math.floor(owed);
    owed -= ticks;
    if (ticks) advance(ticks);
  });
  return () => cancelAnimationFrame(request);
}

/** Plays reels in step, again and again. `shows` is pairs of a reel and its canvas. */
export function loop(shows, speed) {
  const length = Math.max(...shows.map(([reel]) => reel.end)) + RATE / 2;
  let number = 0;
  const advance = (ticks) => {
    number = (number + ticks) % length;
    for (const [reel, canvas] of shows) {
      const shown = Math.min(number, reel.end - 1);
      if (!ticks || canvas.dataset.frame !== String(shown)) reel.paint(canvas, shown);
    }
  };
  advance(0);
  return everyTick(advance, speed);
}
