// A table's circle: the way back to it for a member, and the way in for the others of its first evening.

import { command, get, ignoreRefusal } from "../lib/api.js";
import { h, theirs } from "../lib/dom.js";
import { attempt, refusal } from "../lib/page.js";
import { inGroupWords } from "../lib/refusals.js";
import { session } from "../lib/session.js";
import { fill, t } from "../lib/words.js";
import { store, watchGame } from "./store.js";

/** @import {CircleView, GameView} from "vatra-api" */
/** @import {State} from "./state.js" */

export function keepTheCircleLoaded() {
  watchGame(
    ({ game }) => session() && !game.tournament && game.circle,
    async (circle, { game }) => {
      if (!circle) return store.update({ circle: null, joinedCircle: null });
      const invitation = await get(`/circles/invitation?game=${game.id}`).catch(ignoreRefusal);
      if (invitation && store.state.game?.id === game.id && !store.state.joinedCircle)
        store.update({ circle: invitation });
    },
  );
}

/** @param {State} state */
export function circleRow({ game, circle }) {
  if (!circle || !(circle.joined || mayJoin(circle))) return null;
  const name = h("strong", null, theirs(circle.name));
  const [words, way] = circle.joined
    ? [name, h("a.button", { href: `/circles/${circle.id}` }, t("Go to the group"))]
    : [fill(t("Your friends keep their score in {name}."), { name }), joinButton(game)];
  return h("section.panel.row.group", { key: "group" }, h("p.grow", { role: "status" }, words), way, refusal("group"));
}

/** @param {State["circle"]} circle */
export function mayJoin(circle) {
  return Boolean(circle && !circle.joined && !circle.closed);
}

/** @param {GameView} game */
export function joinButton(game) {
  const join = async () => enter(await command("/circles/join", { game: game.id }));
  const onclick = () => attempt("group", join, { words: inGroupWords });
  return h("button.join", { onclick }, t("Join the group"));
}

/** @param {CircleView} circle */
export function enter(circle) {
  const { id, name, member_count, closed } = circle;
  store.update({ circle: { id, name, member_count, closed, joined: true }, joinedCircle: circle });
}
