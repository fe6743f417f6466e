// The screen on fire, and how a press on it is heard.

import { h } from "./dom.js";
import { t } from "./words.js";

/** @import {Children} from "./dom.js" */

let pointerLanded = false;

/**
 * @param {object} props
 * @param {Children} children
 */
export function blaze(props, ...children) {
  const flames = Array.from({ length: 7 }, (_, place) => h("i", { "--place": place }));
  return h(
    "div.blaze",
    props,
    h("span.flames", { "aria-hidden": true }, flames),
    h("strong", null, t("FIRE!")),
    children,
  );
}

/**
 * A press counts when the finger or the key lands, not when it lifts.
 * @param {(press: Event) => unknown} handle
 */
export function onPress(handle) {
  return {
    "data-eager": true,
    onpointerdown(/** @type {PointerEvent} */ event) {
      if (event.button !== 0) return;
      pointerLanded = true;
      handle(event);
    },
    onkeydown(/** @type {KeyboardEvent} */ event) {
      if (event.key !== " " && event.key !== "Enter") return;
      event.preventDefault();
      if (!event.repeat) handle(event);
    },
    // Screen readers and switches click without either. A pointer's own click, which has a count, is no new press.
    onclick(/** @type {MouseEvent} */ event) {
      if (!pointerLanded || event.detail === 0) handle(event);
      pointerLanded = false;
    },
  };
}

export function slamLabel() {
  return [t("SLAM!"), " ", h("small", null, t("Tap anywhere"))];
}
