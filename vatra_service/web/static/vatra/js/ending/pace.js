// The server ends a game as fast as its players move. The page tells it at a pace that people can follow.

import { can, game, secondsLeft } from "../game/state.js";
import { cardName } from "../lib/cards.js";
import { announce, redraw } from "../lib/page.js";
import { play } from "../lib/sounds.js";

/** @typedef {"lobby" | "table" | "race" | "draw" | "outcome" | "calledOff"} Scene */

const RACE_MS = 6000;
const FIRST_CARD_MS = 1200;
const NAMED_CARD_MS = 2000;
const HURRY_WITHIN_SECONDS = 10;

/** `turned` cards have been shown, and nothing more happens until `nextAt`. */
let told = { game: "", races: 0, turned: 0, racing: false, nextAt: 0 };

/** Call before each drawing. What had happened when the page opened is not played again. */
export function keepPace() {
  const revealed = game.punishment?.revealed ?? [];
  const races = game.results.length;
  if (told.game !== game.id) told = { game: game.id, races, turned: revealed.length, racing: false, nextAt: 0 };
  if (races > told.races) {
    Object.assign(told, { races, racing: true });
    wait(RACE_MS);
  }
  const hurried = (can("name") || can("reveal")) && secondsLeft() < HURRY_WITHIN_SECONDS;
  if (told.racing && (hurried || !waiting())) {
    told.racing = false;
    wait(revealed.length ? FIRST_CARD_MS : 0);
  }
  if (!waiting() && told.turned < revealed.length) turn(revealed[told.turned], revealed.length - told.turned - 1);
}

/** @returns {Scene} */
export function scene() {
  if (game.phase === "lobby") return "lobby";
  if (game.phase === "aborted") return "calledOff";
  if (!game.punishment)
    return game.phase === "paused" && game.results.at(-1)?.hand === game.hand?.number ? "race" : "table";
  if (told.racing) return "race";
  return game.phase !== "finished" || cardsBehind() > 0 || waiting() ? "draw" : "outcome";
}

export function turnedCards() {
  return game.punishment?.revealed.slice(0, told.turned) ?? [];
}

export function cardsBehind() {
  return (game.punishment?.revealed.length ?? 0) - told.turned;
}

/** Ends the race's scene, or catches up with the deck. */
export function skip() {
  if (!told.racing) told.turned += Math.max(0, cardsBehind() - 1);
  told.nextAt = 0;
  redraw();
}

/**
 * @param {string} card
 * @param {number} behind How many more are known already. A long run goes quickly, and slows before its end.
 */
function turn(card, behind) {
  const named = card === game.punishment?.named;
  told.turned++;
  play(named ? "fanfare" : "penalty");
  if (behind < 3) announce(cardName(card));
  wait(named ? NAMED_CARD_MS : behind > 6 ? 280 : behind > 2 ? 450 : 650);
}

/** @param {number} ms */
function wait(ms) {
  told.nextAt = performance.now() + ms;
  setTimeout(redraw, ms + 1);
}

function waiting() {
  return performance.now() < told.nextAt;
}
