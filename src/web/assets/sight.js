// The observation that an agent had: its grids with their numbers, and the rest in words.

import { ask, make, reporting } from "./common.js";

const CELL = 26;

function gridName(spec) {
  const [[kind, zoom]] = Object.entries(spec);
  return `${kind} grid, zoom ${[zoom].flat().join(" and ")}`;
}

function paintGrid(canvas, rows, shape) {
  Object.assign(canvas, { width: shape.columns * CELL, height: shape.rows * CELL });
  const pen = Object.assign(canvas.getContext("2d"), { font: "12px system-ui, sans-serif", textAlign: "center" });
  rows.forEach((cells, row) =>
    cells.forEach((value, column) => {
      pen.fillStyle = value ? `hsl(${(value * 47 + 36000) % 360} 65% 78%)` : "#8881";
      pen.fillRect(column * CELL, row * CELL, CELL - 1, CELL - 1);
      pen.fillStyle = "#1d1830";
      if (value) pen.fillText(value, (column + 0.5) * CELL, (row + 0.64) * CELL);
    }),
  );
  Object.assign(pen, { strokeStyle: "#d5421e", lineWidth: 3 });
  pen.strokeRect(shape.mario_column * CELL, shape.mario_row * CELL, CELL - 1, CELL - 1);
}

export class Sight {
  #wanted;
  #shown;
  #isAsking = false;

  constructor(container, path) {
    Object.assign(this, { container, path });
  }

  /** Only one request is ever under way, so during play some moments are skipped. */
  show = reporting(async (number) => {
    this.#wanted = number;
    if (this.#isAsking) return;
    this.#isAsking = true;
    try {
      while (this.#shown !== this.#wanted) {
        const asked = this.#wanted;
        this.#draw(await ask(`${this.path}?from=${asked}`), asked);
        this.container.dataset.frame = this.#shown = asked;
      }
    } finally {
      this.#isAsking = false;
    }
  });

  #draw({ moment, asked, specs, shape, kinds, observation: seen }, number) {
    const flags = { grounded: "on the ground", jump_ready: "ready to jump", carrying: "carrying a shell" };
    const state = [seen.size, ...Object.keys(flags).filter((flag) => seen[flag]).map((flag) => flags[flag])];
    const place = ({ x, y }) => `(${x.toFixed(1)}, ${y.toFixed(1)})`;
    const age = moment < number ? ` It was still answering tick ${moment + 1}.` : "";
    const [mario, chooser, figure, enemies] = this.container.children;
    const [canvas, caption] = figure.children;
    if (!chooser.length) chooser.append(...specs.map((spec) => make("option", {}, gridName(spec))));
    chooser.hidden = specs.length < 2;
    chooser.onchange = () => {
      const name = `${asked ? "The" : "It asked for no grid; this is the"} ${chooser.value}`;
      paintGrid(canvas, seen.grids[chooser.selectedIndex], shape);
      caption.textContent = `${name}. Mario is in the outlined cell.`;
    };
    chooser.onchange();
    mario.textContent = `Mario at ${place(seen)}: ${state.join(", ")}.${age}`;
    const listed = seen.enemies.map((enemy, index) => `${kinds[index]} (${enemy.kind}) at ${place(enemy)}`);
    enemies.textContent = `Enemies: ${listed.join("; ") || "none"}.`;
  }
}
