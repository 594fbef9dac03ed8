// A controller's network as a diagram.

import { makeSvg } from "./common.js";

const [WIDTH, LEFT, RIGHT, ROW] = [520, 190, 420, 21];

export function drawNetwork(container, { inputs, outputs, hidden, links }) {
  const senses = [...inputs, "always on"];
  const height = senses.length * ROW;
  const spread = (index, length) => ((index + 0.5) / length) * height;
  const nodes = new Map([
    ...senses.map((name, index) => [index, { name, x: LEFT, y: spread(index, senses.length) }]),
    ...outputs.map((name, index) => [senses.length + index, { name, x: RIGHT, y: spread(index, outputs.length) }]),
    ...hidden.map(({ id, depth }, index) => [id, { x: LEFT + Math.min(depth, 0.9) * (RIGHT - LEFT), y: spread(index, hidden.length) }]),
  ]);
  const strongest = Math.max(1, ...links.map(([, , weight]) => Math.abs(weight)));
  const curves = links.map(([from, to, weight, isRecurrent]) => {
    const [a, b, strength] = [nodes.get(from), nodes.get(to), Math.abs(weight) / strongest];
    const lift = from === to ? 40 : 0;
    return makeSvg("path", {
      d: `M${a.x} ${a.y}C${a.x + 60} ${a.y - lift} ${b.x - 60} ${b.y - lift} ${b.x} ${b.y}`,
      class: `${weight > 0 ? "urges" : "holds"}${isRecurrent ? " remembers" : ""}`,
      "stroke-width": 0.5 + 3 * strength,
      opacity: 0.15 + 0.8 * strength,
    });
  });
  const single = (id) => curves.forEach((curve, index) => curve.classList.toggle("faded", id !== null && !links[index].slice(0, 2).includes(id)));
  const dots = [...nodes].map(([id, { name = "", x, y }]) => {
    const side = x === LEFT ? { x: x - 10, "text-anchor": "end" } : { x: x + 10 };
    const dot = makeSvg("g", {}, makeSvg("circle", { cx: x, cy: y, r: 5 }), makeSvg("text", { ...side, y: y + 4 }, name));
    return Object.assign(dot, { onpointerenter: () => single(id), onpointerleave: () => single(null) });
  });
  const label = `A network of ${links.length} links and ${hidden.length} hidden nodes`;
  container.replaceChildren(
    makeSvg("svg", { viewBox: `0 0 ${WIDTH} ${height}`, class: "network", role: "img", "aria-label": label }, ...curves, ...dots),
  );
}
