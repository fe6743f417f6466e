// The game on this page, and the moves made in it.

import { change, command, Problem } from "../lib/api.js";
import { attempt, redraw, refuse, segment, theirs } from "../lib/page.js";

/** @import {Game} from "../lib/types.js" */

export const path = `/games/${segment(1)}`;
const code = new URLSearchParams(location.search).get("code");
/** Lets someone without a seat read a private game. */
export const withCode = code ? `?code=${encodeURIComponent(code)}` : "";

/** @type {Game} */
export let game;
let heardAt = 0;

/**
 * Takes a view, unless a newer one has overtaken it.
 * @param {Game} view
 */
export function adopt(view) {
  if (game && view.seq < game.seq) return;
  const before = game;
  game = view;
  heardAt = performance.now();
  const newSituation = before && (before.phase !== view.phase || `${before.you?.passable}` !== `${view.you?.passable}`);
  if (newSituation) refuse("", "");
  else redraw();
}

/** By the server's clock, as the player's own may be wrong. */
export function secondsLeft() {
  if (!game.deadline) return 0;
  return Math.max(0, Date.parse(game.deadline) - Date.parse(game.server_time) - (performance.now() - heardAt)) / 1000;
}

/** @param {string} action */
export function can(action) {
  return game.you?.actions.includes(action) ?? false;
}

/** @param {number} seat */
export function isYou(seat) {
  return game.you?.seat === seat;
}

/** @param {number} seat */
export function nameOf(seat) {
  return game.seats.find((each) => each.seat === seat)?.display_name ?? "Someone";
}

/** @param {number} seat */
export function who(seat) {
  return theirs(nameOf(seat));
}

/**
 * @param {string} place Where a refusal is shown.
 * @param {string} route
 * @param {object} [body]
 */
export function move(place, route, body) {
  const situation = () => `${game.hand?.number} ${game.hand?.passes} ${game.phase}`;
  const meantFor = situation();
  // Offline, the view stands still, so its deadline is the only sign that the turn has gone.
  const stillWanted = () => situation() === meantFor && (!game.deadline || secondsLeft() > 0);
  const work = async () => {
    try {
      adopt(await command(`${path}/${route}`, body, stillWanted));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (error.passing && !stillWanted()) return; // the table has moved on, and shows what became of the move
      // The API speaks of seats by number, and the page shows only names.
      error.message = error.message.replace(/\bseat (\d+)/g, (_, seat) => `\u2068${nameOf(Number(seat))}\u2069`);
      throw error;
    }
  };
  return attempt(place, work, game.seq); // the stream may bring the next turn before this move's answer
}

/**
 * One of the host's changes to the lobby.
 * @param {string} place
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 */
export function arrange(place, method, route, body) {
  return attempt(place, async () => adopt(await change(method, path + route, body)), game.seq);
}

/** @param {string} place */
export function leave(place) {
  const warning = "Leave for good? Your seat plays on without you, and never slams.";
  if (game.phase !== "lobby" && !confirm(warning)) return;
  attempt(place, async () => {
    await command(`${path}/leave`);
    location.assign("/");
  });
}
