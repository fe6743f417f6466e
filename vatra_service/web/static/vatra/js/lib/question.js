// Asks before something that cannot be undone. Unlike `confirm`, it lets the game go on behind it.

import { byId, h, render } from "./dom.js";
import { fingerIsHigh, mindingFingers } from "./fingers.js";
import { t } from "./words.js";

/** @import {Child} from "./dom.js" */

const dialog = /** @type {HTMLDialogElement} */ (byId("question"));

/**
 * @param {Child} question
 * @param {Child} consequence
 * @param {string} yes
 * @returns {Promise<boolean>}
 */
export function ask(question, consequence, yes) {
  if (dialog.open) return Promise.resolve(false);
  const answers = [
    h("button.grow", { autofocus: true, onclick: () => dialog.close("no") }, t("Cancel")),
    h("button.primary.grow", { onclick: () => dialog.close("yes") }, yes),
  ];
  mindingFingers(() => {
    const title = h("h2", { id: "question-title" }, question);
    render(dialog, h("div.stack", null, title, h("p", null, consequence), h("div.row", null, answers)));
    dialog.returnValue = "no";
    dialog.classList.toggle("low", fingerIsHigh());
    dialog.showModal();
  });
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}

export function dropQuestion() {
  dialog.close("no");
}
