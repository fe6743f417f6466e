// Who is signed in. The stored token is a guest's only key, so a guest who makes way for someone else is set aside,
// and is dropped only when their games have moved or they say so.

import { cookiesAreBlocked, recall, remember } from "./storage.js";

/** @import {PlayerView, Session} from "vatra-api" */

const SESSION = "vatra.session";
const SET_ASIDE = "vatra.earlier-guests";
const TURN = "vatra.turn";

/** @returns {Session | null} */
export function session() {
  return recall(SESSION);
}

/** @returns {Session[]} The latest first. */
export function earlierGuests() {
  return recall(SET_ASIDE) ?? [];
}

/** @param {Session | null} next */
export function setSession(next) {
  if (cookiesAreBlocked && next?.token !== session()?.token) {
    window.name = `${TURN} ${Math.random()}`;
    remember(TURN, window.name);
  }
  replaceSession(next);
}

/** @param {Session | null} next */
function replaceSession(next) {
  const current = session();
  const guests = current?.player.guest ? [current, ...earlierGuests()] : earlierGuests();
  remember(
    SET_ASIDE,
    guests.filter(({ player }) => player.id !== next?.player.id),
  );
  remember(SESSION, next);
}

/** For good. */
export function dropSession() {
  remember(SESSION, null);
}

/** @param {PlayerView} player As the server has just described them. */
export function keepPlayer(player) {
  const current = session();
  if (current?.player.id === player.id) setSession({ ...current, player });
}

/**
 * With cookies blocked, each history entry has its own session, and Back would bring an earlier player back. So the
 * tab's name says whose turn it is. Other sites can read that, so it is only a random number.
 */
function hasChangedHands() {
  return cookiesAreBlocked && session() && window.name.startsWith(TURN) && window.name !== recall(TURN);
}

if (hasChangedHands()) replaceSession(null);
addEventListener("pageshow", () => hasChangedHands() && location.reload());
addEventListener("storage", ({ key, oldValue, newValue }) => {
  const token = (/** @type {string | null} */ stored) => JSON.parse(stored ?? "null")?.token;
  if (key === SESSION && token(oldValue) !== token(newValue)) location.reload();
});
