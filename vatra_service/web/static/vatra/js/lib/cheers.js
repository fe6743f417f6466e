import { h } from "./dom.js";

/** @import {Child} from "./dom.js" */

export function confetti() {
  const scraps = Array.from({ length: 24 }, (_, place) =>
    h("i", { "--place": place, "--luck": ((place * 7) % 11) / 11 }),
  );
  return h("span.confetti", { "aria-hidden": true }, scraps);
}

/** @param {Child} face */
export function crowned(face) {
  const crown = h(
    "svg.crown",
    { viewBox: "0 0 40 24", "aria-hidden": true },
    h("path", { d: "M5 22 2 6l10 7 8-11 8 11 10-7-3 16z" }),
  );
  return h("span.crowned", null, crown, face);
}
