// A race's times: as lanes for everyone, and as figures for whoever asks how it was decided.

import { h, labelOf } from "./dom.js";
import { colourOf, face } from "./faces.js";
import { inMs, t } from "./words.js";

/** @import {Reaction, Result, SeatView} from "vatra-api" */

/**
 * Quickest first, and the loser last.
 * @param {Result} result
 */
export function inOrder({ reactions, loser }) {
  const place = (/** @type {Reaction} */ { ms, seat }) => (seat === loser ? 2 ** 32 : (ms ?? 2 ** 31));
  return [...reactions].sort((a, b) => place(a) - place(b));
}

/**
 * @param {Result} result
 * @param {SeatView[]} seats
 */
export function raceLanes(result, seats) {
  const times = result.reactions.map(({ ms }) => ms ?? 0);
  const longest = Math.max(1, ...times) * (result.reason === "missed" ? 1.3 : 1);
  const lane = (/** @type {Reaction} */ { seat, ms }) =>
    h(
      "li",
      {
        class: [seat === result.loser && "lost", ms === null && "missed"],
        "--share": (ms ?? longest) / longest,
        "--colour": colourOf(seats, seat),
      },
      face(seats, seat, seat === result.loser ? "sorry" : "calm"),
      h("span.name", null, labelOf(seats[seat])),
      h("span.track", null, h("span.bar")),
      h("span.time.number", null, timeOf(ms)),
    );
  return h("ol.lanes", { "aria-label": t("Times, quickest first") }, inOrder(result).map(lane));
}

/**
 * @param {Result} result
 * @param {SeatView[]} seats
 */
export function raceFigures(result, seats) {
  const heads = [t("Counted"), t("With lag")].map((text) => h("th.number", null, text));
  const line = (/** @type {Reaction} */ { seat, ms, elapsed_ms }) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, labelOf(seats[seat])),
      [ms, elapsed_ms].map((time) => h("td.number", null, timeOf(time))),
    );
  return h(
    "table",
    null,
    h("thead", null, h("tr", null, h("th", null, t("Player")), heads)),
    h("tbody", null, inOrder(result).map(line)),
  );
}

/** @param {number | null} ms */
function timeOf(ms) {
  return ms === null ? t("missed") : inMs(ms);
}
