// A circle's two scores: tonight's, and that of all time.

import { h } from "../lib/dom.js";
import { csvButton } from "../lib/downloads.js";
import { everything } from "../lib/paging.js";
import { howPointsAreGiven, pointsTable } from "../lib/points.js";
import { session } from "../lib/session.js";
import { slice } from "../lib/store.js";
import { t } from "../lib/words.js";
import { address } from "./state.js";

/** @import {PointsStanding} from "vatra-api" */
/** @typedef {"tonight" | "all"} Period */

const SHOWN_AT_FIRST = 13; // a full table

const blank = () => ({ rows: /** @type {PointsStanding[]} */ ([]), readings: 0, whole: false });
const scores = { tonight: slice("score-tonight", blank()), all: slice("score-all", blank()) };

/** @param {Period} period */
export async function loadStandings(period) {
  const score = scores[period];
  const readings = score.state.readings + 1;
  score.update({ readings });
  const rows = await everything(address(`/standings?period=${period}&limit=100`));
  if (score.state.readings === readings) score.update({ rows });
}

export function tonightPanel() {
  return panel("tonight", t("Tonight"), t("No game yet tonight."));
}

export function allTimePanel() {
  const csv = csvButton(address("/standings?period=all"), "vatra-group-score.csv");
  return panel("all", t("All time"), t("No game yet."), [h("p.faint", null, howPointsAreGiven()), csv]);
}

/**
 * The best, and the reader wherever they stand.
 * @param {PointsStanding[]} rows
 * @param {string | undefined} reader
 */
export function shortened(rows, reader) {
  return rows.filter(({ player }, index) => index < SHOWN_AT_FIRST || player.id === reader);
}

/**
 * @param {Period} period
 * @param {string} title
 * @param {string} empty
 * @param {import("../lib/dom.js").Child} [below]
 */
function panel(period, title, empty, below) {
  const { rows, whole } = scores[period].state;
  const shown = whole ? rows : shortened(rows, session()?.player.id);
  // A name without a username is no link. Sharing a circle does not open a private player's history.
  const unlinked = shown.map((row) => ({ ...row, player: { ...row.player, username: null } }));
  const showAll = () => scores[period].update({ whole: true });
  return h(
    "section.panel.stack",
    { key: period, "aria-label": title },
    h("h2", null, title),
    rows.some(({ games }) => games > 0)
      ? [
          pointsTable(unlinked),
          shown.length < rows.length &&
            h("button", { onclick: showAll }, t("Show all {count}", { count: rows.length })),
          below,
        ]
      : h("p.faint", null, empty),
  );
}
