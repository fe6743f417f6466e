// What the browser remembers. With cookies blocked it has no storage, and everything lives in the tab's history entry
// instead, which no other site can read.

import { language } from "./words.js";

const LANGUAGE = "vatra.language";

const shared = sharedStorage();
export const cookiesAreBlocked = !shared;
/** @type {Record<string, unknown>} */
const inTab = { ...history.state };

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
  if (shared) return location[replace ? "replace" : "assign"](address);
  // A reload keeps the history entry's state, where a navigation would start without it.
  history[replace ? "replaceState" : "pushState"](inTab, "", address);
  scrollTo(0, 0);
  location.reload();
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

/** @param {MouseEvent} event */
function followWithTheState(event) {
  const link = event.target instanceof Element && event.target.closest("a[href]:not([target], [download])");
  const inThisTab = !(event.ctrlKey || event.metaKey || event.shiftKey || event.defaultPrevented);
  if (!(link instanceof HTMLAnchorElement && link.origin === location.origin && inThisTab)) return;
  event.preventDefault();
  go(link.href);
}

if (!shared) {
  const path = location.pathname;
  addEventListener("click", followWithTheState);
  // To the browser, the entries that `go` has pushed are one page, so Back loads nothing by itself.
  addEventListener("popstate", ({ state }) => {
    if (!state) history.replaceState(inTab, ""); // a link that changed only the fragment
    if (location.pathname !== path) location.reload();
  });
}
keepLanguage();
