// What the browser remembers. With cookies blocked it has no storage, and everything lives with the tab instead: in the
// history entry, from where `window.name` carries it to the next of Vatra's pages, and to no other.

import { language } from "./words.js";

const LUGGAGE = "vatra:";
const LANGUAGE = "vatra.language";

const shared = sharedStorage();
/** @type {Record<string, unknown>} */
const inTab = { ...history.state, ...unpack() };
history.replaceState(inTab, "");

/**
 * @param {string} key
 * @returns {any}
 */
export function recall(key) {
  return inTab[key] ?? JSON.parse(shared?.getItem(key) ?? "null");
}

/**
 * Between visits, and for every tab.
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  if (shared) shared.setItem(key, JSON.stringify(value));
  else rememberHere(key, value);
}

/**
 * Through reloads of this page.
 * @param {string} key
 * @param {unknown} value
 */
export function rememberHere(key, value) {
  inTab[key] = value;
  history.replaceState(inTab, "");
}

/**
 * Goes to another of Vatra's pages.
 * @param {string} address
 * @param {{replace?: boolean}} [options]
 */
export function go(address, { replace = false } = {}) {
  pack();
  if (replace) location.replace(address);
  else location.assign(address);
}

/**
 * Stays busy while the next page loads, or a second tap would do the same again.
 * @param {string} address
 */
export function depart(address) {
  go(address);
  return new Promise((resolve) => setTimeout(resolve, 5000));
}

function sharedStorage() {
  try {
    return /** @type {Storage | null} */ (localStorage);
  } catch {
    return null;
  }
}

function pack() {
  if (!shared) window.name = LUGGAGE + JSON.stringify(inTab);
}

/** Another site can set the name too, so it is believed only on the way from one of our own pages. */
function unpack() {
  if (!window.name.startsWith(LUGGAGE)) return {};
  const luggage = window.name.slice(LUGGAGE.length);
  window.name = "";
  return document.referrer.startsWith(`${location.origin}/`) ? JSON.parse(luggage) : {};
}

/** The server keeps a chosen language in a cookie, so that it need not travel with a copied address. */
function keepLanguage() {
  const address = new URL(location.href);
  if (address.searchParams.has("lang")) {
    address.searchParams.delete("lang");
    if (shared) history.replaceState(inTab, "", address);
    else rememberHere(LANGUAGE, language);
  } else if ((recall(LANGUAGE) ?? language) !== language) {
    address.searchParams.set("lang", recall(LANGUAGE));
    go(address.href, { replace: true });
  }
}

addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey }) => {
  const link = target instanceof Element && target.closest("a:not([target], [download])");
  if (link && !(ctrlKey || metaKey || shiftKey)) pack();
});
keepLanguage();
