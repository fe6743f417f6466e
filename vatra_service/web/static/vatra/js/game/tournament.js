// What is particular to a tournament's table: its players have agreed already, and go back to the standings.

import { sceneOf } from "../ending/pace.js";
import { ignoreRefusal } from "../lib/api.js";
import { h, theirs } from "../lib/dom.js";
import { go } from "../lib/navigation.js";
import { heading, refusal } from "../lib/page.js";
import { followStream } from "../lib/stream.js";
import { t } from "../lib/words.js";
import { mayGoOn } from "../tournament/progress.js";
import { backToTheTournament, placeOf, usher } from "../tournament/ushering.js";
import { roundName } from "../tournament/wording.js";
import { move } from "./moves.js";
import { company } from "./seats.js";
import { can, isOver } from "./selectors.js";
import { store, watchGame } from "./store.js";

/** @import {GameView, TournamentView} from "vatra-api" */
/** @import {State} from "./state.js" */

const OUTCOME_STAYS_MS = 15_000;
const TIME_TO_ANSWER_MS = 3000;

export function keepInStepWithTheTournament() {
  watchGame(
    ({ game, wasSeated }) => game.tournament && wasSeated && !game.you,
    (leftOut) => leftOut && backToTheTournament(),
  );
  watchGame(
    ({ game }) => Boolean(game.tournament && game.you) && isOver(game),
    (over, { game }) => over && waitForTheNextTable(game),
  );
  watchGame(
    (state) =>
      state.game.tournament && state.game.you && state.sawItPlayed && ["outcome", "calledOff"].includes(sceneOf(state)),
    (told, { now }) => told && store.update({ movesOnAt: now + OUTCOME_STAYS_MS }),
  );
  watchGame(
    ({ now, movesOnAt }) => now >= movesOnAt,
    (due, { game, now }) => {
      if (!due) return;
      if (document.querySelector("dialog[open]")) store.update({ movesOnAt: now + TIME_TO_ANSWER_MS });
      else go(addressOf(game), { replace: true });
    },
  );
}

/** @param {State} state */
export function tournamentLobby({ game }) {
  const place = placeOf(game.id);
  const here = () => move("here", { move: "agree", body: { revision: game.terms.revision } });
  const awaited = can(game, "agree");
  return [
    h(
      "section.panel.narrow.stack",
      null,
      heading(place ? t("Table {number}", { number: place.number }) : t("Your table")),
      h(
        "p.faint",
        null,
        h("a", { href: addressOf(game) }, theirs(game.name ?? "")),
        place && [" · ", roundName(place)],
      ),
      company(game),
    ),
    h(
      "div.action-bar.quick",
      null,
      h(
        "p.grow",
        { role: "status" },
        awaited ? t("Find these players, and sit down with them.") : t("The game starts when everyone is here."),
      ),
      refusal("here"),
      awaited && h("button.primary.large", { onclick: here }, t("I am here")),
    ),
  ];
}

/** @param {State} state */
export function returnBar({ game, now, movesOnAt }) {
  if (!game.you && !game.organising) return null;
  const seconds = Math.max(0, Math.ceil((movesOnAt - now) / 1000));
  const counting = Number.isFinite(seconds);
  return h(
    "div.action-bar.returning",
    null,
    h("p.grow", null, counting && t("The standings come in {seconds} s.", { seconds })),
    counting && h("button", { onclick: () => store.update({ movesOnAt: Infinity }) }, t("Stay here")),
    h("a.button.primary.large", { href: addressOf(game) }, t("Standings")),
  );
}

/**
 * Someone who stays at the outcome is still taken to it.
 * @param {GameView} game
 */
function waitForTheNextTable(game) {
  const ended = new AbortController();
  const hear = (/** @type {TournamentView} */ tournament) => {
    usher(tournament);
    if (!mayGoOn(tournament)) ended.abort();
  };
  followStream(`${addressOf(game)}/stream?view=small`, hear, { signal: ended.signal }).catch(ignoreRefusal);
}

/** @param {GameView} game */
function addressOf(game) {
  return `/tournaments/${game.tournament}`;
}
