import { change } from "./api.js";
import { h } from "./dom.js";
import { session, setSession } from "./storage.js";

/**
 * Makes a guest of someone who is not signed in.
 * @param {string} [name]
 */
export async function ensurePlayer(name) {
  if (session()) return;
  setSession(await change("POST", "/guests", { display_name: name?.trim() || "Guest" }));
}

export function nameField() {
  return h(
    "label",
    null,
    "Your name",
    h("input", { name: "name", required: true, autocomplete: "nickname", dir: "auto" }),
  );
}
