// What the browser remembers between visits and shares between tabs.

/** @import {Session} from "./types.js" */

const SESSION = "vatra.session";

/** @returns {Session | null} */
export function session() {
  return recall(SESSION);
}

/** @param {Session | null} value */
export function setSession(value) {
  remember(SESSION, value);
}

/** @param {string} key */
export function recall(key) {
  return JSON.parse(localStorage.getItem(key) ?? "null");
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  localStorage.setItem(key, JSON.stringify(value));
}

addEventListener("storage", ({ key, oldValue, newValue }) => {
  const token = (/** @type {string | null} */ stored) => JSON.parse(stored ?? "null")?.token;
  if (key === SESSION && token(oldValue) !== token(newValue)) location.reload();
});
