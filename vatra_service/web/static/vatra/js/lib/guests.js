// A name for someone who has no account. Bots need none, so a player may be without one until they meet people.

import { change, requestToken } from "./api.js";
import { h } from "./dom.js";
import { keepPlayer, session, setSession } from "./session.js";
import { recall, remember } from "./storage.js";
import { t } from "./words.js";

const TYPED_NAME = "vatra.name";
const STAND_IN_NAME = "vatra.stand-in-name";
const FIRST_STAND_IN = "Guest"; // which 1.0.0 gave, and kept no note of
export const LONGEST_NAME = 40;

export function needsAName() {
  const name = session()?.player.display_name;
  return !name || name === (recall(STAND_IN_NAME) ?? FIRST_STAND_IN);
}

/**
 * Makes a guest of someone who is not signed in, and gives whoever has no name the one that they typed.
 * @param {string} [code] Of what they are joining, which lets a whole room come in from one address.
 */
export async function ensurePlayer(code) {
  if (!needsAName()) return;
  const typed = typedName().trim();
  if (!session()) setSession(await requestToken("/guests", { display_name: typed || t("Guest"), code }));
  else if (typed) keepPlayer(await change("PATCH", "/me", { display_name: typed }));
  if (typed) remember(STAND_IN_NAME, "");
  else remember(STAND_IN_NAME, session()?.player.display_name);
  forgetTypedName();
}

/** @returns {string} */
export function typedName() {
  return recall(TYPED_NAME) ?? "";
}

export function forgetTypedName() {
  remember(TYPED_NAME, null);
}

/** What is typed here waits in the same field on the next page. */
export function nameField({ required = true } = {}) {
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => remember(TYPED_NAME, target.value);
  const rules = { required, pattern: ".*\\S.*", maxlength: LONGEST_NAME };
  const field = h("input", {
    name: "name",
    value: typedName(),
    oninput,
    autocomplete: "nickname",
    dir: "auto",
    ...rules,
  });
  return needsAName() && h("label", null, t("Your name"), field);
}
