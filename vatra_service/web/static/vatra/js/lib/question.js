// Asks before something that cannot be undone, or that needs a name. Unlike `confirm`, it lets the game go on behind it.

import { byId, h, render, submitting } from "./dom.js";
import { fingerIsHigh, mindingFingers } from "./fingers.js";
import { t } from "./words.js";

/** @import {Child} from "./dom.js" */

const dialog = /** @type {HTMLDialogElement} */ (byId("question"));

/**
 * @param {Child} question
 * @param {Child} consequence
 * @param {string} yes
 * @param {Child} [fields] What must be filled in before the yes.
 * @returns {Promise<boolean>}
 */
export function ask(question, consequence, yes, fields) {
  if (dialog.open) return Promise.resolve(false);
  const answers = [
    h("button.grow", { type: "button", autofocus: !fields, onclick: () => dialog.close("no") }, t("Cancel")),
    h("button.primary.grow", null, yes),
  ];
  mindingFingers(() => {
    const title = h("h2", { id: "question-title" }, question);
    const onsubmit = submitting(() => dialog.close("yes"));
    render(
      dialog,
      h("form.stack", { onsubmit }, title, h("p", null, consequence), fields, h("div.row", null, answers)),
    );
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
