// Who is signed in. The stored token is a guest's only key, so nothing but the player's own choice removes it.

import { recall, remember } from "./storage.js";

/** @import {PlayerView, Session} from "vatra-api" */

const SESSION = "vatra.session";

/** @returns {Session | null} */
export function session() {
  return recall(SESSION);
}

/** @param {Session | null} value */
export function setSession(value) {
  remember(SESSION, value);
}

/** @param {PlayerView} player As the server has just described them. */
export function keepPlayer(player) {
  const current = session();
  if (current?.player.id === player.id) setSession({ ...current, player });
}

addEventListener("storage", ({ key, oldValue, newValue }) => {
  const token = (/** @type {string | null} */ stored) => JSON.parse(stored ?? "null")?.token;
  if (key === SESSION && token(oldValue) !== token(newValue)) location.reload();
});
