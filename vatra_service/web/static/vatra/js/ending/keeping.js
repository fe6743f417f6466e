// Making a circle of an evening's friends.

import { askForAName } from "../circle/naming.js";
import { loadQrCodeOf, waysToShare } from "../circle/sharing.js";
import { circleRow, enter, joinButton, mayJoin } from "../game/circle.js";
import { aloneWithBots, can, isOver } from "../game/selectors.js";
import { store } from "../game/store.js";
import { command } from "../lib/api.js";
import { byId, h, theirs } from "../lib/dom.js";
import { attempt, refusal } from "../lib/page.js";
import { inGroupWords } from "../lib/refusals.js";
import { watch } from "../lib/store.js";
import { t } from "../lib/words.js";

/** @import {CircleView, GameView} from "vatra-api" */
/** @import {State} from "../game/state.js" */

export function showTheLinkOnceJoined() {
  const joined = () => Boolean(store.state.game) && isOver(store.state.game) && store.state.joinedCircle;
  loadQrCodeOf(joined);
  watch(joined, (circle) => circle && byId("kept")?.scrollIntoView({ block: "start" }));
}

/**
 * On a phone the panel is out of sight. So until someone calls a rematch, its button is in the rematch's bar.
 * @param {State} state
 */
export function keepingInTheBar({ game, circle }) {
  if (game.rematch || !can(game, "rematch")) return null;
  const button = mayJoin(circle) ? joinButton(game) : !circle && mayKeep(game) && keepButton(game);
  return button && [refusal("group"), button];
}

/** @param {State} state */
export function keepingPanel(state) {
  const { game, joinedCircle } = state;
  if (joinedCircle) return kept(joinedCircle);
  if (keepingInTheBar(state)) return null;
  if (state.circle || !mayKeep(game)) return circleRow(state);
  const question = h("p.grow", null, t("Playing again another day?"));
  return h("section.panel.row.group", { key: "group" }, question, keepButton(game), refusal("group"));
}

/** @param {GameView} game */
function keepButton(game) {
  return h("button.keep", { onclick: () => offerToKeep(game) }, t("Keep this group"));
}

/**
 * Strangers are not asked to swap a lasting link.
 * @param {GameView} game
 */
function mayKeep(game) {
  return (
    game.phase === "finished" &&
    Boolean(game.you) &&
    !game.circle &&
    !game.tournament &&
    !game.quick &&
    !aloneWithBots(game)
  );
}

/** @param {CircleView} circle */
function kept(circle) {
  return h(
    "section.panel.stack.group",
    { key: "kept", id: "kept" },
    h("h2", null, theirs(circle.name)),
    h(
      "p",
      { role: "status" },
      t("You are in. Next time, this link leads to the table and the score. The group is on your home page too."),
    ),
    waysToShare(circle),
    h("a.button", { href: `/circles/${circle.id}` }, t("Go to the group")),
  );
}

/** @param {GameView} game */
async function offerToKeep(game) {
  const name = await askForAName(t("Keep this group"), t("Keep it"), { offered: game.name });
  const keep = async () => enter(await command("/circles", { name, from_game: game.id }));
  if (name) attempt("group", keep, { words: inGroupWords });
}
