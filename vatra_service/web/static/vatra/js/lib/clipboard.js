import { byId } from "./dom.js";

/**
 * Copies what a field holds, and says whether it could.
 * @param {string} id
 */
export function copyField(id) {
  /** @type {HTMLInputElement} */ (byId(id)).select();
  return document.execCommand("copy"); // unlike navigator.clipboard, this also exists on plain HTTP
}
