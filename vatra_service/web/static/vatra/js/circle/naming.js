// A circle's name.

import { byId, h } from "../lib/dom.js";
import { ask } from "../lib/question.js";
import { language, t } from "../lib/words.js";

const LONGEST_NAME = 60;

/** @param {string} value */
export function groupNameField(value) {
  const rules = { required: true, pattern: ".*\\S.*", maxlength: LONGEST_NAME, dir: "auto", autocomplete: "off" };
  return h(
    "label",
    { key: "group" },
    t("Name of the group"),
    h("input", { id: "group", name: "group", value, ...rules }),
  );
}

/**
 * The name on offer has no player's in it, where it would outlast their renaming or their erasure.
 * @param {string} title
 * @param {string} yes
 * @param {{offered?: string | null, fields?: import("../lib/dom.js").Child}} [options]
 * @returns {Promise<string>} Empty if the player has cancelled.
 */
export async function askForAName(title, yes, { offered, fields } = {}) {
  const weekday = new Date().toLocaleDateString(language, { weekday: "long" });
  const what = t("One link for next time, and a score that goes on from week to week.");
  const answer = ask(title, what, yes, [fields, groupNameField(offered || t("The {weekday} group", { weekday }))]);
  const field = /** @type {HTMLInputElement | null} */ (byId("group"));
  if (field === document.activeElement) field?.select(); // so that typing replaces it
  return (await answer) && field ? field.value.trim() : "";
}
