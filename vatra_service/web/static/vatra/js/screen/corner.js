import { h } from "../lib/dom.js";
import { t } from "../lib/words.js";

/** @import {Children} from "../lib/dom.js" */

/** @param {Children} others */
export function corner(...others) {
  const onclick = () => document.documentElement.requestFullscreen();
  const offered = document.fullscreenEnabled && !document.fullscreenElement;
  return h("div.row.corner", null, offered && h("button.quiet", { onclick }, t("Full screen")), others);
}
