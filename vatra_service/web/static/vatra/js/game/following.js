// Keeps a page showing its game: what the player's page and the big screen have in common.

import { sceneOf } from "../ending/pace.js";
import { Problem } from "../lib/api.js";
import { stayAwake } from "../lib/awake.js";
import { GameConnection } from "../lib/connection.js";
import { deadEnd, entitle, explain, focusHeading, show, signInLink } from "../lib/page.js";
import { session } from "../lib/session.js";
import { watch } from "../lib/store.js";
import { t } from "../lib/words.js";
import { backToTheTournament, wasJustCalledTo } from "../tournament/ushering.js";
import { nextTick } from "./clocks.js";
import { blank, hear, tick } from "./state.js";
import { address, addressed, store, watchGame } from "./store.js";

/** @import {Update} from "vatra-api" */
/** @import {Scene} from "../ending/pace.js" */
/** @import {Children} from "../lib/dom.js" */
/** @import {State} from "./state.js" */

/** @type {Record<Scene, string>} */
const TITLES = {
  lobby: t("Lobby"),
  table: t("Table"),
  race: t("The race"),
  draw: t("The draw"),
  outcome: t("The punishment"),
  calledOff: t("Called off"),
};

/** What the page holds open, which is no part of what it shows. */
const open = { connection: /** @type {GameConnection | null} */ (null), timer: 0, spectating: false };

/**
 * Follows the game in the page's address, also when that changes.
 * @param {(state: State) => Children} view
 * @param {{anonymous?: boolean, spectating?: boolean}} [options] A spectating page shows no seat's own cards.
 */
export function followTheGame(view, { anonymous = false, spectating = false } = {}) {
  open.spectating = spectating;
  const draw = () => (store.state.game ? view(store.state) : []);
  const onUpdate = (/** @type {Update} */ update) => {
    if (!store.state.game) show("", draw);
    adopt(update);
  };
  watch(address, () => {
    open.connection?.close();
    const game = addressed();
    open.connection = new GameConnection(game, onUpdate, lose, { anonymous, inACrowd: wasJustCalledTo(game.id) });
  });
  watchGame(nextTick, (moment) => {
    clearTimeout(open.timer);
    const wake = () => store.update(tick(store.state, Math.max(moment, performance.now())));
    if (Number.isFinite(moment)) open.timer = setTimeout(wake, moment - performance.now());
  });
  watchGame(sceneOf, (scene, { game }) => {
    entitle(TITLES[scene]);
    focusHeading();
    stayAwake(!game.you || (scene !== "outcome" && scene !== "calledOff"));
  });
}

export function stopFollowing() {
  open.connection?.close();
  clearTimeout(open.timer);
  stayAwake(false);
  store.update(/** @type {Partial<State>} */ (blank()));
}

/** @type {GameConnection["send"]} */
export function sendMove(request, tries) {
  return /** @type {GameConnection} */ (open.connection).send(request, tries);
}

/**
 * Takes an update, or the view in an answer.
 * @param {Parameters<typeof hear>[1]} update
 */
export function adopt(update) {
  if (update.game.id !== addressed().id.toLowerCase() || open.connection?.closed) return;
  store.update(hear(store.state, open.spectating ? asASpectator(update) : update, performance.now()));
}

/** @param {Parameters<typeof hear>[1]} update */
function asASpectator({ game, events = [], emotes }) {
  const passes = events.flatMap((event) => (event.type === "card_passed" ? [{ ...event, card: null }] : []));
  return { game: { ...game, you: null }, events: passes, emotes };
}

/** @param {unknown} error */
function lose(error) {
  const wasShown = Boolean(store.state.game);
  stopFollowing();
  if (!(error instanceof Problem && error.status === 404)) return explain(error);
  if (backToTheTournament()) return;
  if (wasShown)
    return deadEnd(t("You are no longer at this table"), t("You left it, or the host removed you or made it private."));
  const advice = t("The link is wrong, or the game is private. Ask the host for its invitation link.");
  deadEnd(t("No such game"), advice, !session() && signInLink());
}
