// The evening's tally: who has lost how often over a game and its rematches, and who still owes what.

import { isOver } from "../game/selectors.js";
import { store, watchGame } from "../game/store.js";
import { addressOf, command, get, ignoreRefusal } from "../lib/api.js";
import { suitSign } from "../lib/cards.js";
import { h, labelOf, theirs } from "../lib/dom.js";
import { face } from "../lib/faces.js";
import { attempt, refusal } from "../lib/page.js";
import { settleButtons } from "../lib/settling.js";
import { fill, t } from "../lib/words.js";

/** @import {Debt, GameView, Suit, TallyRow} from "vatra-api" */
/** @import {Child, Children} from "../lib/dom.js" */
/** @import {State} from "../game/state.js" */

/** @param {{anonymous?: boolean}} [options] */
export function keepTheTallyLoaded(options) {
  watchGame(occasion, async (asOf, { game }) => {
    if (!asOf) return;
    try {
      const path = addressOf(game, "/tally");
      const { results } = await get(`${path}${path.includes("?") ? "&" : "?"}limit=100`, options);
      if (store.state.game?.id === game.id && occasion(store.state) === asOf) store.update({ tally: results });
    } catch (error) {
      ignoreRefusal(error);
    }
  });
}

/**
 * Changes whenever the tally may have, and is false where the page shows none.
 * @param {State} state
 */
function occasion({ game, outsideChanges }) {
  const shown = !game.tournament && (isOver(game) || (game.phase === "lobby" && !game.quick));
  const people = game.seats.flatMap(({ player_id, label }) => (player_id ? [player_id, label] : []));
  return shown && JSON.stringify([game.phase, game.punishment?.status, people, outsideChanges]);
}

/**
 * With each earlier debt in full. This game's own has a panel to itself, and one whose texts are private is only counted.
 * @param {State} state
 */
export function tallyPanel({ game, tally }) {
  const debts = tally.flatMap((row) =>
    row.debts
      .filter((debt) => debt.game !== game.id && (debt.items.length || debt.may_settle))
      .map((debt) => owing(row, debt)),
  );
  const list = debts.length > 0 && h("ul.list.still-owed", { "aria-label": t("Still owed") }, debts);
  return panel(
    null,
    tally.map((row) => line(game, row)),
    list,
  );
}

/**
 * For a big screen, which nobody scrolls: debts are summed up by suit, and the lines shrink to fit.
 * @param {State} state
 */
export function tallyBoard({ game, tally }) {
  const lines = tally.length + tally.filter(({ owed }) => owed).length;
  const bySuit = (/** @type {TallyRow} */ row) =>
    Object.entries(owedBySuit(row)).map(([suit, count]) => [suitSign(/** @type {Suit} */ (suit)), count]);
  const debtLine = (/** @type {TallyRow} */ row) =>
    bySuit(row).length > 0 &&
    h("tr", { key: `${row.label}-owes` }, h("td", { colspan: 4 }, h("span.by-suit", null, bySuit(row))));
  return panel(
    { "--lines": lines },
    tally.map((row) => [line(game, row), debtLine(row)]),
  );
}

/** @param {TallyRow} row */
function owedBySuit({ debts }) {
  /** @type {Partial<Record<Suit, number>>} */
  const counts = {};
  for (const { suit, count } of debts.flatMap(({ items }) => items))
    if (count) counts[suit] = (counts[suit] ?? 0) + count;
  return counts;
}

/**
 * @param {object | null} props
 * @param {Children} lines
 * @param {Child} [below]
 */
function panel(props, lines, below) {
  if (!lines.length) return null;
  const heads = [t("Points"), t("Losses"), t("Owes")].map((text) => h("th.number", null, text));
  return h(
    "section.panel.stack.evening-tally",
    { key: "tally", ...props },
    h("h2", null, t("The score so far")),
    h("table", null, h("thead", null, h("tr", null, h("th", null, t("Player")), heads)), h("tbody", null, lines)),
    below,
  );
}

/**
 * @param {GameView} game
 * @param {TallyRow} row
 */
function line(game, row) {
  const { label, points, losses, owed, rank } = row;
  const name = h("span.player", null, faceOf(game, row, owed ? "sorry" : rank === 1 ? "glad" : "calm"), nameOf(row));
  const figures = [points, losses, owed || "–"].map((figure) => h("td.number", null, figure));
  return h("tr", { key: label }, h("th", { scope: "row" }, name), figures);
}

/**
 * @param {TallyRow} row
 * @param {Debt} debt
 */
function owing(row, { game: id, winner_label, items, may_settle }) {
  const names = { name: nameOf(row), winner: theirs(winner_label ?? t("Someone")) };
  const item = (/** @type {Debt["items"][number]} */ { suit, text, count }) =>
    h("li", null, suitSign(suit), h("span.grow", null, theirs(text)), h("span.count", null, `× ${count}`));
  const place = `settle-${id}`;
  return h(
    "li",
    { key: id },
    h("h3", null, fill(t("{name} still owes {winner}"), names)),
    items.length > 0 && h("ul.list.penalties", null, items.filter(({ count }) => count > 0).map(item)),
    may_settle && settleButtons((status) => attempt(place, () => settle(id, status))),
    refusal(place),
  );
}

/**
 * @param {string} id
 * @param {string} status
 */
async function settle(id, status) {
  try {
    await command(`/games/${id}/punishment/settle`, { status });
  } finally {
    store.update({ outsideChanges: store.state.outsideChanges + 1 });
  }
}

/** @param {TallyRow} row */
function nameOf({ player, label }) {
  return h("span.name", null, labelOf({ display_name: label, ...player, label }));
}

/**
 * The one that they have at this table, if they sit at it.
 * @param {GameView} game
 * @param {TallyRow} row
 * @param {import("../lib/faces.js").Mood} mood
 */
function faceOf({ seats }, { player, bot, label }, mood) {
  const sitter = seats.find((each) => (player ? each.player_id === player.id : each.label === label));
  return sitter ? face(seats, sitter.seat, mood) : face([{ seat: 0, bot, player_id: player?.id ?? null }], 0, mood);
}
