// The next round, and who is in it already.

import { aloneWithBots, can, isOver } from "../game/selectors.js";
import { store, watchGame } from "../game/store.js";
import { addressOf, command, get, ignoreRefusal } from "../lib/api.js";
import { GameConnection } from "../lib/connection.js";
import { h, labelOf } from "../lib/dom.js";
import { face } from "../lib/faces.js";
import { go } from "../lib/navigation.js";
import { attempt, refusal } from "../lib/page.js";
import { inWords } from "../lib/refusals.js";
import { fill, listOf, t, tn } from "../lib/words.js";

/** @import {GameView, Update} from "vatra-api" */
/** @import {Problem} from "../lib/api.js" */
/** @import {Child} from "../lib/dom.js" */
/** @import {State} from "../game/state.js" */

const MOST_NAMED = 3;

/**
 * Keeps `rematch` in the store: the newest table that follows this game, live for as long as it is a lobby.
 * @param {{anonymous?: boolean}} [options]
 */
export function followTheRematch(options) {
  /** @type {GameConnection | undefined} */
  let connection;

  /**
   * @param {GameView} game
   * @param {string} id
   */
  const find = async (game, id) => {
    /** @type {GameView | void} */
    const found = await get(game.code ? `/invitations/${game.code}` : `/games/${id}`, options).catch(ignoreRefusal);
    if (!found || store.state.game?.id !== game.id) return;
    connection?.close();
    if (found.id === game.id) return store.update({ rematch: null });
    const hear = (/** @type {Pick<Update, "game">} */ { game: rematch }) => {
      store.update({ rematch });
      if (rematch.rematch || rematch.hand) connection?.close();
      if (rematch.rematch && rematch.rematch !== id) find(game, rematch.rematch);
    };
    connection = new GameConnection(found, hear, ignoreRefusal, options);
    hear({ game: found });
  };
  // The code leads to an organiser's next table only once one of this game's people sits there. That is no event.
  watchGame(
    ({ game, outsideChanges }) =>
      isOver(game) && game.rematch && `${game.rematch} ${game.organiser ? outsideChanges : ""}`,
    (occasion, { game }) => {
      connection?.close();
      if (occasion && game.rematch) find(game, game.rematch);
    },
  );
}

/**
 * @param {State} state
 * @param {Child} otherWay What else there is to do, in place of the words.
 */
export function rematchBar({ game, rematch }, otherWay) {
  const people = rematch?.phase === "lobby" ? rematch.seats.filter(({ bot }) => !bot) : [];
  const started = rematch?.hand && rematch.phase !== "aborted";
  const action = started ? lookIn(rematch) : seatOffer(game, rematch);
  if (!action) return null;
  if (otherWay) return h("div.action-bar.two-ways", { key: "rematch" }, refusal("rematch"), otherWay, action);
  const names = people.map(labelOf);
  const whoIsIn =
    names.length > MOST_NAMED
      ? tn("{count} player is already in.", "{count} players are already in.", names.length)
      : fill(t("Already in: {names}"), { names: listOf(names) });
  const begun = rematch?.you ? t("The next game has started.") : t("The next game has started without you.");
  const otherwise = started ? begun : t("Another round?");
  const faces = people.map(({ seat }) => face(rematch?.seats ?? [], seat, "glad"));
  return h(
    "div.action-bar",
    { key: "rematch" },
    h(
      "div.grow",
      { role: "status" },
      rematch && h("span.faces", null, faces),
      h("p", null, names.length ? whoIsIn : can(game, "rematch") && otherwise),
    ),
    refusal("rematch"),
    action,
  );
}

/**
 * @param {GameView} game
 * @param {GameView | null} rematch
 */
function seatOffer(game, rematch) {
  if (rematch?.banned) return null;
  const onclick = () => attempt("rematch", () => playAgain(game), { words });
  const isLater = rematch && rematch.id !== game.rematch; // Rematch would lead to a game that is over
  if (can(game, "rematch") && !isLater) return h("button.primary.large", { onclick }, t("Rematch"));
  if (rematch?.phase !== "lobby") return isLater && lookIn(rematch);
  const href = rematch.organising ? addressOf(rematch) : `/join/${rematch.code ?? rematch.id}`;
  return h("a.button.primary.large", { href }, t("Follow to the rematch"));
}

/** @param {Problem} problem */
function words(problem) {
  const newTable = h("a", { href: "/" }, t("Open a new table"));
  return problem.code === "plan_not_allowed"
    ? [t("This server no longer allows those penalties."), " ", newTable]
    : inWords(problem);
}

/** @param {GameView} game */
async function playAgain(game) {
  /** @type {GameView} */
  const next = await command(`/games/${game.id}/rematch`);
  const nobodyToWaitFor = aloneWithBots(game) && next.seats.length === game.seats.length;
  if (nobodyToWaitFor && can(next, "start")) await command(`/games/${next.id}/start`);
  go(`/games/${next.id}`);
}

/** @param {GameView} rematch */
function lookIn(rematch) {
  return h("a.button.large", { href: addressOf(rematch) }, t("Go to the next game"));
}
