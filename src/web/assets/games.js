// The front page.

import { ask, byId, count, make, query, reporting, sleep } from "./common.js";
import { RATE, Reel, everyTick } from "./screen.js";

const SCREENS = 4;
const REFRESH_MS = 1000;

/** The live games that have had a screen. */
const screened = new Set();
/** What each table last showed, so that it is not rebuilt under the user's pointer. */
const drawn = new Map();

/** Plays a live game at its own pace on the wall, and leaves when that is over. */
async function screen({ id, agent }) {
  const canvas = make("canvas", { role: "img", ariaLabel: `A game of ${agent}` });
  const tile = make("a", { href: `/watch?live=${id}`, className: "card" }, canvas, make("span", {}, agent));
  byId("wall").append(tile);
  let stop;
  try {
    const reel = new Reel((await ask(`/api/live/${id}`)).film);
    let number = reel.first;
    stop = everyTick((ticks) => reel.paint(canvas, (number = Math.min(number + ticks, reel.end - 1))));
    await reel.follow(`/api/live/${id}`);
    while (number < reel.end - 1) await sleep(1000 / RATE);
    await sleep(1500);
  } catch {
    // Newer games have taken its place in the feed.
  }
  stop?.();
  tile.remove();
}

function showLive(games) {
  const waiting = games.filter((game) => !game.secret && !screened.has(game.id)).reverse();
  waiting.sort((a, b) => a.over - b.over);
  for (const game of waiting.slice(0, SCREENS - byId("wall").children.length)) {
    screened.add(game.id);
    screen(game);
  }
  const secret = games.filter((game) => game.secret && !game.over);
  byId("secret").hidden = !secret.length;
  byId("secret").textContent =
    `${count(secret.length, "game")} on secret levels: ${secret.map((game) => game.agent).join(", ")}.`;
  byId("quiet").hidden = byId("wall").children.length + secret.length > 0;
}

function isNew(element, data) {
  const [before, now] = [drawn.get(element), JSON.stringify(data)];
  drawn.set(element, now);
  return before !== now;
}

/** Each column has a heading, cells, and whether they are numbers. */
function fillTable(table, columns) {
  const cell = (tag, column, content) => make(tag, { className: column.number ? "number" : "" }, content);
  const row = (_, index) => make("tr", {}, ...columns.map((column) => cell("td", column, column.cells[index])));
  table.replaceChildren(
    make("thead", {}, make("tr", {}, ...columns.map((column) => cell("th", column, column.heading)))),
    make("tbody", {}, ...columns[0].cells.map(row)),
  );
}

function showRanking(ranking, contests) {
  byId("contest").hidden = !ranking;
  if (!ranking) return;
  if (isNew(byId("contests"), contests)) {
    byId("contests").replaceChildren(...contests.map((id) => make("option", { selected: id === ranking.id }, id)));
  }
  if (!isNew(byId("ranking"), ranking)) return;
  byId("title").textContent = `Ranking: ${ranking.title}`;
  Object.assign(byId("progress"), { max: ranking.games, value: ranking.played });
  const secrecy = ranking.secret ? " Its levels are secret until it ends." : "";
  byId("played").textContent = `${ranking.played} of ${count(ranking.games, "game")}. ${ranking.terms}.${secrecy}`;
  fillTable(byId("ranking"), ranking.columns);
}

function showGames(games, ranking) {
  byId("none").hidden = games.length > 0;
  const isSecret = (game) => ranking?.secret && game.place?.[0] === ranking.id;
  if (!games.length || !isNew(byId("latest"), [games, ranking?.secret])) return;
  const link = (game) => (isSecret(game) ? `${game.id} (secret)` : make("a", { href: `/watch?game=${game.id}` }, `Watch ${game.id}`));
  const column = (heading, cell, number) => ({ heading, number, cells: games.map(cell) });
  const focused = byId("latest").querySelector(":focus")?.getAttribute("href");
  fillTable(byId("latest"), [
    column("game", link),
    column("agent", (game) => game.agent),
    column("result", (game) => game.outcome),
    column("distance", (game) => game.distance, true),
    column("score", (game) => game.score, true),
    column("contest", (game) => (game.place ? `${game.place[0]}, level ${game.place[1]}` : "")),
    column("played, UTC", (game) => game.played),
  ]);
  if (focused) byId("latest").querySelector(`[href="${focused}"]`)?.focus({ preventScroll: true });
}

const refresh = reporting(async () => {
  const { live, contests, ranking, games } = await ask(`/api/overview?${query()}`);
  showLive(live);
  showRanking(ranking, contests);
  showGames(games, ranking);
});

byId("contests").onchange = ({ target }) => {
  history.replaceState(null, "", `?contest=${target.value}`);
  refresh();
};

(async () => {
  for (;;) {
    if (!document.hidden) await refresh();
    await sleep(REFRESH_MS);
  }
})();
