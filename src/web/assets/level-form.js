// The fields that choose a level.

import { make } from "./common.js";

const choice = (name, labels) =>
  make("select", { name }, ...Object.entries(labels).map(([value, label]) => make("option", { value }, label)));
const number = (name, limits) => make("input", { name, type: "number", value: 0, required: true, ...limits });

export class LevelForm {
  /** By the option that each sets. */
  #fields = {
    "-ls": number("seed", { min: -(2 ** 31), max: 2 ** 31 - 1 }),
    "-ld": number("difficulty", { min: 0, max: 100 }),
    "-lt": choice("landscape", { 0: "meadow", 1: "cave", 2: "castle" }),
  };
  #edition = choice("edition", { 2009: "2009", 2011: "2011" });
  #more = make("input", { name: "options", placeholder: "-ll 100 -lde on" });

  constructor(container) {
    const label = (text, field) => make("label", {}, text, field);
    const [seed, difficulty, landscape] = Object.values(this.#fields);
    this.#edition.value = "2011";
    container.append(
      make("div", { className: "fields" }, label("Level number", seed), label("Difficulty", difficulty), label("Landscape", landscape)),
      make("details", {}, make("summary", {}, "More about the level"),
        make("div", { className: "fields" }, label("Edition", this.#edition), label("Further options", this.#more))),
    );
  }

  get level() {
    const set = Object.entries(this.#fields).filter(([, field]) => field.value !== "0");
    const pairs = set.map(([flag, field]) => `${flag} ${Number(field.value)}`);
    return { edition: this.#edition.value, options: [...pairs, this.#more.value].join(" ").trim() };
  }

  /** Takes a level that such a form gave. */
  set level({ edition, options }) {
    this.#edition.value = edition;
    for (const [flag, field] of Object.entries(this.#fields)) {
      const [pair = "", value = 0] = options.match(`^${flag} (${flag === "-lt" ? "[12]" : "-?\\d+"})( |$)`) ?? [];
      field.value = value;
      options = options.slice(pair.length);
    }
    this.#more.value = options;
  }
}
