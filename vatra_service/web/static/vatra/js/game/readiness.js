// What stands between a lobby and its first hand.

import { h, theirs } from "../lib/dom.js";
import { explain } from "../lib/page.js";
import { loadOffer } from "../lib/plans.js";
import { ask } from "../lib/question.js";
import { waitingToAgree } from "../lib/refusals.js";
import { fill, inSeconds, listOf, t, tn } from "../lib/words.js";
import { secondsUntil } from "./clocks.js";
import { move } from "./moves.js";
import { can, who } from "./selectors.js";
import { store } from "./store.js";

/** @import {GameView} from "vatra-api" */
/** @import {State} from "./state.js" */

const FEWEST_PLAYERS = 3;
const MOST_NAMED = 3;

/** @param {State} state */
export function readiness(state) {
  const { game } = state;
  if (game.starts_at) {
    const time = h("span.clock", { role: "timer" }, inSeconds(Math.ceil(secondsUntil(state, game.starts_at))));
    const rest = waitingForTheRest(game);
    return [rest && [rest, " "], fill(t("The game starts in {time}"), { time })];
  }
  if (game.quick) return t("The countdown starts when someone agrees.");
  // With everyone ready, a table that starts by itself lacks a countdown only if the server has refused the start.
  const ready = game.options.auto_start
    ? t("The game could not start by itself. Its host must start it.")
    : t("Everyone is ready.");
  return waitingForTheRest(game) ?? obstacle(game) ?? ready;
}

/** @param {GameView} game */
export function startButton(game) {
  const possible = game.you ? can(game, "start") : !obstacle(game); // the server lists actions only for a seat
  const props = { "aria-disabled": !possible, class: possible && !game.awaited.length && "primary" };
  return h("button.large", { ...props, onclick: () => possible && start(game) }, t("Start the game"));
}

/** @param {GameView} game */
async function start({ awaited }) {
  const question =
    awaited.length > MOST_NAMED
      ? tn("Start without {count} player?", "Start without {count} players?", awaited.length)
      : fill(t("Start without {names}?"), { names: listOf(awaited.map(theirs)) });
  if (awaited.length && !(await ask(question, t("They played the last game, and may still come."), t("Yes, start"))))
    return;
  await move("start", { move: "start" });
  if (store.state.game?.phase === "lobby") loadOffer().catch(explain); // the club may have changed what it allows
}

/** @param {GameView} game */
function waitingForTheRest({ awaited }) {
  if (!awaited.length) return null;
  return awaited.length > MOST_NAMED
    ? tn(
        "Waiting for {count} player from the last game.",
        "Waiting for {count} players from the last game.",
        awaited.length,
      )
    : fill(t("Waiting for {names} to tap Rematch."), { names: listOf(awaited.map(theirs)) });
}

/** @param {GameView} game */
function obstacle(game) {
  const { seats } = game;
  const reading = seats.filter(({ agreed }) => !agreed);
  if (!seats.length) return t("Nobody has joined yet.");
  if (seats.length < FEWEST_PLAYERS) return t("It takes three to play. Invite someone, or add a bot.");
  if (seats.every(({ bot }) => bot)) return t("Bots do not play by themselves. Invite someone.");
  return reading.length ? waitingToAgree(reading.map(({ seat }) => who(game, seat))) : null;
}
