import { h } from "./dom.js";
import { theirs } from "./page.js";

/** @import {Reaction, Result} from "./types.js" */

/**
 * Everyone's times in a race, quickest first.
 * @param {Result} result
 * @param {(seat: number) => string} nameOf
 */
export function raceTimes(result, nameOf) {
  const slowest = Math.max(1, ...result.reactions.map((reaction) => reaction.ms ?? 0));
  const place = (/** @type {Reaction} */ { ms, seat }) => (ms ?? slowest + 1) + (seat === result.loser ? 0.5 : 0);
  const time = (/** @type {number | null} */ ms) => h("td.number", null, ms === null ? "missed" : `${ms} ms`);
  const line = (/** @type {Reaction} */ { seat, ms, elapsed_ms }) =>
    h(
      "tr",
      { class: seat === result.loser && "lost" },
      h(
        "th",
        { scope: "row" },
        theirs(nameOf(seat)),
        seat === result.loser && " loses",
        ms !== null && h("span.bar", { "--share": ms / slowest }),
      ),
      time(ms),
      time(elapsed_ms),
    );
  return h(
    "table.times",
    null,
    h(
      "thead",
      null,
      h("tr", null, h("th", null, "Player"), h("th.number", null, "Counted"), h("th.number", null, "With lag")),
    ),
    h("tbody", null, [...result.reactions].sort((a, b) => place(a) - place(b)).map(line)),
  );
}
