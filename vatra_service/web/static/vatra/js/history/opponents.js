// A player's record against each opponent.

import { h } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { PagedList } from "./paging.js";
import { playerLink } from "./wording.js";

/** @import {OpponentRecord} from "vatra-api" */

/** @type {PagedList<OpponentRecord>} */
const list = new PagedList("opponents", t("More opponents"));

/** @param {string} path The player's. */
export function loadOpponents(path) {
  return list.open(`${path}/opponents?limit=10`);
}

export function opponents() {
  const numbers = (/** @type {string} */ cell, /** @type {(string | number)[]} */ values) =>
    values.map((value) => h(`${cell}.number`, null, value));
  const line = (/** @type {OpponentRecord} */ { opponent, games, wins, losses }) =>
    h("tr", null, h("th", { scope: "row" }, playerLink(opponent)), numbers("td", [games, wins, losses]));
  return h(
    "section.panel.stack",
    { key: "opponents", "aria-label": t("Opponents") },
    h("h2", null, t("Opponents")),
    list.items.length
      ? h(
          "table",
          null,
          h(
            "thead",
            null,
            h("tr", null, h("th", null, t("Opponent")), numbers("th", [t("Games"), t("Beat"), t("Lost to")])),
          ),
          h("tbody", null, list.items.map(line)),
        )
      : h("p.faint", null, t("No game against other people to show.")),
    list.footer(),
  );
}
