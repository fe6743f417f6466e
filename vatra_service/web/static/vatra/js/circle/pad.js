// Two taps for a game with real cards: who called Fire, and then who lost.
//
// Each has a side of its own, and the second side does nothing until the first has been tapped. A double tap therefore
// changes nothing on either, so these buttons need no guard that could swallow a quick tap.

import { h, labelOf, labelText } from "../lib/dom.js";
import { ownFace } from "../lib/faces.js";
import { slice } from "../lib/store.js";
import { t, tn } from "../lib/words.js";
import { whoBeatWhom } from "./card_games.js";
import { outbox, record, undo } from "./outbox.js";

/** @import {CircleMember} from "vatra-api" */
/** @import {CardGame} from "./card_games.js" */
/** @import {Result} from "./outbox.js" */

const MOST_IN_ONE_COLUMN = 7;

const tapped = slice("pad", { winner: "", undone: /** @type {Result | null} */ (null) });

/** @param {CircleMember[]} lineup */
export function pad(lineup) {
  const players = lineup.map(({ player_id }) => player_id);
  const winner = players.includes(tapped.state.winner) ? tapped.state.winner : "";
  const button = (/** @type {CircleMember} */ member, /** @type {object} */ props) =>
    h(
      "button",
      { key: member.player_id, "data-eager": true, title: labelText(member), ...props },
      ownFace(member.player_id, member.player_id === winner ? "glad" : "calm"),
      h("span.name", null, labelOf(member)),
    );
  const caller = (/** @type {CircleMember} */ member) => {
    const onclick = () => tapped.update({ winner: member.player_id });
    return button(member, { "aria-pressed": member.player_id === winner, onclick });
  };
  const loser = (/** @type {CircleMember} */ member) => {
    const may = Boolean(winner) && member.player_id !== winner;
    const onclick = () => may && score({ players, winner, loser: member.player_id });
    return button(member, { "aria-disabled": !may, onclick });
  };
  return h(
    "div.pad",
    { class: lineup.length > MOST_IN_ONE_COLUMN && "crowded" },
    side(t("1. Who called Fire?"), !winner, lineup.map(caller)),
    side(t("2. Who lost?"), Boolean(winner), lineup.map(loser)),
  );
}

/**
 * The last game, whether everything is saved, and the way to take a slip back.
 * @param {CardGame[]} games Tonight's, the newest first.
 */
export function lastGameBar(games) {
  const [{ undone }, [last], number] = [tapped.state, games, games.length];
  const takeBack = () => {
    undo(last);
    tapped.update({ winner: "", undone: last.result });
  };
  const [what, action] = undone
    ? [
        [t("Taken back:"), " ", whoBeatWhom(undone)],
        h("button", { key: "again", onclick: () => score(undone) }, t("Put it back")),
      ]
    : last
      ? [
          [t("Game {number}:", { number }), " ", whoBeatWhom(last.result)],
          h("button", { key: "undo", onclick: takeBack }, t("Undo")),
        ]
      : [t("After each game, tap who called Fire and then who lost.")];
  return h(
    "div.action-bar.last-game",
    null,
    h("div.grow", { role: "status" }, h("p", null, what), (last || outbox().length > 0) && savingState()),
    action,
  );
}

function savingState() {
  const entries = outbox();
  if (entries.some(({ problem }) => problem)) return h("a.bad", { href: "#refused" }, t("Something was not saved."));
  if (!entries.length) return h("p.good", null, "✓ ", t("All saved"));
  return h("p", null, tn("Saving {count} game…", "Saving {count} games…", entries.length));
}

/**
 * @param {string} question
 * @param {boolean} isNext
 * @param {import("../lib/dom.js").Children} buttons
 */
function side(question, isNext, buttons) {
  const props = { key: question, role: "group", "aria-label": question, class: isNext && "next" };
  return h("div", props, h("h2", null, question), h("div.choices", null, buttons));
}

/** @param {Result} result */
function score(result) {
  record(result);
  tapped.update({ winner: "", undone: null });
}
