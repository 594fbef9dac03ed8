// Starting a family, or finding an earlier one.

import { ask, byId, count, make, onSubmit, reporting } from "./common.js";
import { LevelForm } from "./level-form.js";

const LARGEST_GENOME_BYTES = 1 << 20;

const form = byId("form");
const levelForm = new LevelForm(byId("level"));
const isStudy = () => form.mode.value !== "explore";

async function founder() {
  if (isStudy()) return "random";
  if (form.founder.value !== "shared") return form.founder.value;
  const [file] = form.genome.files;
  if (!file) throw new Error("choose the genome file first.");
  if (file.size > LARGEST_GENOME_BYTES) throw new Error("this file is larger than 1 MiB, so it is not a genome.");
  return { shared: await file.text() };
}

form.onchange = () => {
  byId("choices").hidden = isStudy();
  byId("upload").hidden = form.founder.value !== "shared";
};
addEventListener("pageshow", form.onchange);

onSubmit(form, async () => {
  const level = isStudy() ? { edition: "2011", options: "" } : levelForm.level;
  const { id } = await ask("/api/families", { name: form.family.value, mode: form.mode.value, level, founder: await founder() });
  location.assign(`/breed?family=${id}`);
});

reporting(async () => {
  const { families, kept } = await ask("/api/families");
  const item = ([id, name, picks]) =>
    make("li", {}, make("a", { href: `/breed?family=${id}` }, name), " ", make("span", { className: "hint" }, count(picks, "pick")));
  byId("families").replaceChildren(...families.map(item));
  byId("none").hidden = families.length > 0;
  byId("forgetful").hidden = kept;
})();
