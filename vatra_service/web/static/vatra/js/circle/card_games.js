// How the pages write a game with real cards, and one that the server has not taken.

import { Problem } from "../lib/api.js";
import { h, labelOf } from "../lib/dom.js";
import { ask } from "../lib/question.js";
import { inGroupWords } from "../lib/refusals.js";
import { moment } from "../lib/wording.js";
import { fill, t } from "../lib/words.js";
import { forget, outbox, tryAgain, undo } from "./outbox.js";
import { group } from "./state.js";

/** @import {CardScore} from "vatra-api" */
/** @import {Entry, Result} from "./outbox.js" */
/** @typedef {{key: string, result: Result, id?: string, playedAt?: string}} CardGame Unsaved while it has no id. */

/**
 * The games as the player has tapped them, the newest first.
 * @param {CardScore[]} saved
 * @param {Entry[]} entries
 * @returns {CardGame[]}
 */
export function asTapped(saved, entries) {
  const onTheirWay = entries.filter(({ undone, problem }) => !undone && !problem).reverse();
  const kept = saved.filter((score) => !entries.some(({ id, problem }) => id === score.id && !problem));
  return [
    ...onTheirWay,
    ...kept.map(({ id, played_at, players, winner, loser }) => ({
      key: id,
      id,
      playedAt: played_at,
      result: { players, winner, loser },
    })),
  ];
}

/** @param {Result} result */
export function whoBeatWhom(result) {
  const name = (/** @type {string} */ id) => {
    const member = group.state.circle.members.find(({ player_id }) => player_id === id);
    return member ? labelOf(member) : t("Someone");
  };
  return fill(t("{winner} beat {loser}"), { winner: name(result.winner), loser: name(result.loser) });
}

/** @param {CardGame[]} games */
export function cardGameList(games) {
  const line = (/** @type {CardGame} */ game) => {
    const remove = async () =>
      (await ask(t("Delete this game?"), whoBeatWhom(game.result), t("Yes, delete it"))) && undo(game);
    return h(
      "li",
      { key: game.key },
      h(
        "p.grow",
        null,
        whoBeatWhom(game.result),
        h("br"),
        h("small.faint", null, game.playedAt ? moment(game.playedAt) : t("Saving…")),
      ),
      group.state.circle.leading && game.id && h("button.quiet", { onclick: remove }, t("Delete")),
    );
  };
  return h("ul.list", null, games.map(line));
}

export function refusedPanel() {
  const line = (/** @type {Entry} */ { key, result, undone, problem }) =>
    problem &&
    h(
      "div.stack",
      { key },
      h("h3", null, undone ? t("Not deleted:") : t("Not saved:"), " ", whoBeatWhom(result)),
      h("p", null, inGroupWords(new Problem(problem))),
      h(
        "div.row",
        null,
        h("button.grow", { onclick: () => tryAgain(key) }, t("Try again")),
        h("button.grow", { onclick: () => forget(key) }, t("Never mind")),
      ),
    );
  const lines = outbox().map(line).filter(Boolean);
  return lines.length > 0 && h("section.panel.stack", { id: "refused", key: "refused", role: "alert" }, lines);
}
