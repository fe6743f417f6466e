// A table of points, for a season or a tournament.

import { h } from "./dom.js";
import { namesakesAmong } from "./namesakes.js";
import { session } from "./session.js";
import { playerLink } from "./wording.js";
import { inMs, t } from "./words.js";

/** @import {PlayerView, PointsStanding, TieBreak} from "vatra-api" */
/** @import {Child} from "./dom.js" */

/** @type {Record<TieBreak, string>} */
const AHEAD = {
  played: t("ahead for having played"),
  losses: t("ahead on fewer losses"),
  wins: t("ahead on more wins"),
  time: t("ahead on time"),
};

/** @type {Partial<Record<TieBreak, string>>} */
const BEHIND = {
  losses: t("behind on more losses"),
  wins: t("behind on fewer wins"),
  time: t("behind on time"),
};

export function howPointsAreGiven() {
  return t(
    "The winner of a game gets 2 points, the loser none, and everyone else 1. Ties go to those who have played, then to fewer losses, more wins and the quicker hand.",
  );
}

/**
 * What gave a row its place among those with as many points, with the row's own figure. Level rows say the same.
 * @param {(PointsStanding & {decided_by_final?: boolean})[]} standings
 * @param {number} index
 */
export function whatDecided(standings, index) {
  const row = standings[index];
  if (row.decided_by_final) return t("won the final table");
  const wonOn = standings[furthestLevel(standings, index, 1)].decided_by;
  if (wonOn) return [AHEAD[wonOn], figureFor(wonOn, row)];
  const first = furthestLevel(standings, index, -1);
  const above = standings[first - 1];
  // After a search, the rows above need not be those that came just before.
  const lostOn = above && above.rank + first - furthestLevel(standings, first - 1, -1) === row.rank && above.decided_by;
  return lostOn && BEHIND[lostOn] ? [BEHIND[lostOn], figureFor(lostOn, row)] : null;
}

/**
 * @param {PointsStanding[]} standings
 * @param {number} index
 * @param {1 | -1} step
 */
function furthestLevel(standings, index, step) {
  let furthest = index;
  while (standings[furthest + step]?.rank === standings[index].rank) furthest += step;
  return furthest;
}

/**
 * @param {TieBreak} tieBreak
 * @param {PointsStanding} row
 */
function figureFor(tieBreak, { losses, wins, mean_counted_ms: ms }) {
  const figure = { played: null, losses, wins, time: ms === null ? null : inMs(ms) }[tieBreak];
  return figure !== null && ` (${figure})`;
}

/** @param {PointsStanding[]} standings */
export function pointsTable(standings) {
  const rows = standings.map(({ rank, player, label, points, games }, index) => ({
    rank,
    player,
    label,
    figure: points,
    games,
    note: whatDecided(standings, index),
  }));
  return rankedTable(t("Points"), rows);
}

/**
 * @param {string} measure What the figures are.
 * @param {{rank: number, player: PlayerView, label?: string, figure: number, games: number, note?: Child}[]} rows
 */
export function rankedTable(measure, rows) {
  const namesakes = namesakesAmong(
    rows.map(({ player, label }) => ({ username: player.username, display_name: label ?? player.display_name })),
  );
  const line = (/** @type {typeof rows[number]} */ row) => {
    const { rank, player, label, figure, games, note } = row;
    const own = player.id === session()?.player.id;
    return h(
      "tr",
      { class: own && "own" },
      h("td", null, place(rank)),
      h(
        "th",
        { scope: "row" },
        playerLink({ ...player, label }, namesakes),
        own && [" ", h("span.tag", null, t("you"))],
        note && [h("br"), h("small.faint", null, note)],
      ),
      h("td.number.figure", null, figure),
      h("td.number", null, games),
    );
  };
  const heads = [h("th", null, t("Rank")), h("th", null, t("Player")), h("th.number", null, measure)];
  return h(
    "table.ranked",
    null,
    h("thead", null, h("tr", null, heads, h("th.number", null, t("Games")))),
    h("tbody", null, rows.map(line)),
  );
}

/** @param {number} rank */
export function place(rank) {
  return h("span.place", { class: rank <= 3 && `medal-${rank}` }, rank);
}
