// The viewer, for a stored game (?game=N) or a live one (?live=N).

import { ask, byId, count, make, onKeys, query, reporting, showKeys } from "./common.js";
import { RATE, Reel, everyTick } from "./screen.js";
import { Sight } from "./sight.js";
import { Timeline } from "./timeline.js";

class Viewer {
  isPlaying = true;
  /** Whether the reel has all its frames. */
  isComplete = false;
  /** Each is told the number of the frame that is shown. */
  panels = [];

  constructor(reel) {
    this.reel = reel;
    const step = (ticks) => this.pauseAt(this.number + ticks);
    const toggle = () => {
      if (!this.isPlaying && this.isComplete && this.number === reel.end - 1) this.show(reel.first);
      this.setPlaying(!this.isPlaying);
    };
    byId("toggle").onclick = toggle;
    byId("back").onclick = () => step(-1);
    byId("forward").onclick = () => step(1);
    byId("scrubber").oninput = ({ target }) => this.pauseAt(Number(target.value));
    onKeys({
      " ": toggle,
      ArrowLeft: (event) => step(event.shiftKey ? -RATE : -1),
      ArrowRight: (event) => step(event.shiftKey ? RATE : 1),
      Home: () => this.show(reel.first),
      End: () => this.show(reel.end),
    });
    everyTick((ticks) => this.#advance(ticks), () => Number(byId("speed").value));
  }

  #advance(ticks) {
    Object.assign(byId("scrubber"), { min: this.reel.first, max: this.reel.end - 1 });
    if (this.isPlaying && this.number < this.reel.end - 1) this.show(this.number + ticks);
    else if (this.isPlaying && this.isComplete) this.setPlaying(false);
  }

  setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    byId("toggle").textContent = isPlaying ? "Pause" : "Play";
  }

  pauseAt(number) {
    this.setPlaying(false);
    this.show(number);
  }

  show(number) {
    this.number = Math.max(this.reel.first, Math.min(number, this.reel.end - 1));
    const { keys, coins, time } = this.reel.frame(this.number);
    this.reel.paint(byId("screen"), this.number);
    Object.assign(byId("scrubber"), { min: this.reel.first, max: this.reel.end - 1, value: this.number });
    showKeys(byId("keys"), keys);
    byId("position").textContent = `tick ${this.number + 1} of ${this.reel.end} · ${count(coins, "coin")} · ${time} s left`;
    for (const panel of this.panels) panel(this.number);
  }
}

function outputPanel(output, seek) {
  const box = byId("output");
  const line = ({ tick, text }) =>
    make("div", {}, make("button", { onclick: () => seek(tick), ariaLabel: `Go to tick ${tick + 1}` }, tick + 1), make("pre", {}, text.trimEnd()));
  const lines = output.map(line);
  if (!lines.length) box.append("Nothing was kept. Output is recorded when a contest starts the agent.");
  for (const element of lines) box.append(element);
  let reached = 0;
  return (number) => {
    while (reached < output.length && output[reached].tick <= number) lines[reached++].className = "reached";
    while (reached > 0 && output[reached - 1].tick > number) lines[--reached].className = "";
    box.scrollTop = (lines[reached - 1]?.offsetTop ?? 0) - box.clientHeight / 2;
  };
}

function setTitle(text) {
  byId("title").textContent = text;
  document.title = `${text} · mariod`;
}

async function watchStored(path) {
  const details = await ask(path);
  const { game, level, detail, output } = details;
  let film = await ask(`${path}/film`);
  const viewer = new Viewer(new Reel(film));
  const seek = (number) => viewer.pauseAt(number);
  setTitle(`Game ${game.id}: ${game.agent}`);
  byId("summary").textContent =
    `${game.outcome} at ${game.distance} px, score ${game.score}${detail && ` (${detail})`} · ${level} · ${game.played} UTC`;
  byId("evidence").hidden = byId("downloads").hidden = false;
  byId("replay-file").href = `${path}/replay.json`;
  byId("gif-file").href = `${path}/game.gif`;
  byId("png-file").href = `${path}/level.png`;
  viewer.panels.push(new Sight(byId("sight"), `${path}/sight`).show, outputPanel(output, seek));
  if (details.unanswered.length || details.answer_us.some((micros) => micros !== null)) {
    const timeline = new Timeline(byId("timeline"), details, seek);
    byId("timing").hidden = false;
    viewer.panels.push((number) => {
      timeline.paint(number);
      byId("answer").textContent = timeline.describe(number);
    });
  }
  viewer.show(0);
  while (film.more) viewer.reel.add((film = await ask(`${path}/film?from=${viewer.reel.end}`)));
  viewer.isComplete = true;
}

async function watchLive(path) {
  const { agent, film } = await ask(path);
  const viewer = new Viewer(new Reel(film));
  setTitle(`Live: ${agent}`);
  byId("summary").textContent = "In progress. You see a copy, at 24 ticks a second.";
  viewer.show(film.from);
  await viewer.reel.follow(path);
  viewer.isComplete = true;
  byId("summary").replaceChildren("It has ended. Its full replay is among the ", make("a", { href: "/" }, "latest games"), ".");
}

const id = (name) => Number(query().get(name));
reporting(() => (query().has("live") ? watchLive(`/api/live/${id("live")}`) : watchStored(`/api/games/${id("game")}`)))();
