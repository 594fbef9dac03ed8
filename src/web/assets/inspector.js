// A closer look at one Mario: his network, his files, and whole levels.

import { ask, byId, count, onSubmit, reporting } from "./common.js";
import { LevelForm } from "./level-form.js";
import { drawNetwork } from "./network.js";
import { Reel, loop } from "./screen.js";

const [dialog, notice] = [byId("inspector"), byId("inspector-problem")];
const levelForm = new LevelForm(byId("trial-level"));
/** Gives the address of something about the Mario who is shown. */
let addressOf;
let stop;

export function describe({ cells, coins, kills, status }) {
  const counts = [count(cells, "cell"), coins && count(coins, "coin"), kills && `${kills} beaten`];
  return [...counts, { won: "won!", dead: "died" }[status]].filter(Boolean).join(" · ");
}

/** Without a level, his clip. */
async function run(level) {
  const asked = addressOf;
  const clip = await ask(asked("trial", level));
  if (asked !== addressOf || !dialog.open) return;
  stop?.();
  stop = loop([[new Reel(clip.film), byId("trial")]]);
  const ending = level && clip.status === "running" ? " · got stuck" : "";
  byId("trial-result").textContent = `${level ? "The whole level" : "His clip"}: ${describe(clip)}${ending}`;
  byId("gif-file").href = asked("clip.gif", level);
}

/** `subject` has the parameters that name him within the family at `path`. */
export const inspect = reporting(async (title, path, subject, level) => {
  addressOf = (what, more) => `${path}/${what}?${new URLSearchParams({ ...subject, ...more })}`;
  byId("inspected").textContent = title;
  byId("genome-file").href = addressOf("genome.json");
  levelForm.level = level;
  dialog.showModal();
  const [network] = await Promise.all([ask(addressOf("network")), run()]);
  drawNetwork(byId("network"), network);
}, notice);

onSubmit(byId("trial-form"), () => run(levelForm.level), notice);
dialog.onclose = () => stop?.();
