// A list of tables, each with the way to it.

import { addressOf } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { face } from "../lib/faces.js";
import { tableName } from "../lib/tables.js";
import { t, tn } from "../lib/words.js";

/** @import {GameView} from "vatra-api" */
/** @import {Child} from "../lib/dom.js" */

export const UNFINISHED = "/games?phase=lobby,passing,reacting,paused,naming,revealing";

/** @param {GameView[]} games */
export function seatedList(games) {
  return list(games, ({ id }) => h("a.button.primary", { href: `/games/${id}` }, t("Return")));
}

/** @param {GameView[]} games */
export function organisedList(games) {
  return list(games, (game) => h("a.button.primary", { href: addressOf(game, "/screen") }, t("Big screen")));
}

/** @param {GameView[]} games */
export function publicList(games) {
  return list(games, ({ id, phase, seats, options, banned }) => [
    phase === "lobby" &&
      seats.length < options.max_players &&
      !banned &&
      h("a.button", { key: "join", href: `/join/${id}` }, t("Join")),
    h("a.button", { href: `/games/${id}` }, t("Watch")),
  ]);
}

/**
 * @param {GameView[]} games
 * @param {(game: GameView) => Child} ways
 */
function list(games, ways) {
  const line = (/** @type {GameView} */ game) =>
    h(
      "li",
      { key: game.id },
      game.seats.length ? face(game.seats, game.host ?? game.seats[0].seat) : h("span.face.vacant"),
      h("span.grow", null, tableName(game), h("br"), h("span.faint", null, stateOf(game))),
      h("span.row", null, ways(game)),
    );
  return h("ul.list.tables", null, games.map(line));
}

/** @param {GameView} game */
function stateOf({ phase, seats }) {
  if (!seats.length) return t("Nobody has joined yet.");
  return phase === "lobby"
    ? tn("{count} player, waiting", "{count} players, waiting", seats.length)
    : tn("{count} player, playing", "{count} players, playing", seats.length);
}
