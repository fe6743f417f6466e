import { h } from "./dom.js";
import { ask } from "./question.js";
import { t } from "./words.js";

/** @param {(status: "served" | "forgiven") => unknown} settle Called once the player has confirmed. */
export function settleButtons(settle) {
  const final = t("This settles it for good.");
  const served = async () => (await ask(t("Has it been served?"), final, t("Yes, it was served"))) && settle("served");
  const forgiven = async () => (await ask(t("Forgive it all?"), final, t("Yes, forgive it"))) && settle("forgiven");
  return h(
    "div.row",
    { key: "settle" },
    h("button.grow", { onclick: served }, t("Mark as served")),
    h("button.grow", { onclick: forgiven }, t("Forgive")),
  );
}
