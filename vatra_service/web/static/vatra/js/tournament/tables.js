// A round's tables: who sits where, and how far each has come.

import { h } from "../lib/dom.js";
import { ownFace } from "../lib/faces.js";
import { t, tc } from "../lib/words.js";
import { named } from "./people.js";
import { isOver } from "./progress.js";
import { startTables } from "./rounds.js";

/** @import {Phase, TablePlayer, TableView, TournamentView} from "vatra-api" */
/** @import {Mood} from "../lib/faces.js" */

/** @type {Record<Exclude<Phase, "lobby">, string>} */
const PROGRESS = {
  passing: t("Playing"),
  reacting: t("Fire!"),
  paused: t("Playing"),
  naming: t("The draw"),
  revealing: t("The draw"),
  finished: t("Finished"),
  aborted: t("Called off"),
};
/** @type {Mood[]} */
const BY_POINTS = ["sorry", "calm", "glad"];

/**
 * @param {TournamentView} tournament
 * @param {TableView[]} [shown]
 */
export function tables(tournament, shown = tournament.tables) {
  return h(
    "div.round",
    null,
    shown.map((table) => card(table, tournament)),
  );
}

/**
 * @param {TableView} table
 * @param {TournamentView} tournament
 */
function card(table, tournament) {
  const { number, game, phase, players } = table;
  const start = {
    onclick: () => startTables(tournament, [table]),
    "aria-label": t("Start table {number}", { number }),
  };
  return h(
    "section.panel.round-table",
    { key: game, class: `is-${phase}` },
    h(
      "header",
      null,
      h("h2", null, t("Table {number}", { number })),
      h("span.tag", null, progress(table)),
      tournament.organising && phase === "lobby" && h("button.quiet", start, t("Start")),
    ),
    h(
      "ul.names",
      null,
      players.map((player) => line(table, player)),
    ),
  );
}

/** @param {TableView} table */
function progress({ phase, players, deserted }) {
  if (deserted) return t("All have left");
  if (phase !== "lobby") return PROGRESS[phase];
  const expected = players.filter(({ left }) => !left);
  return t("{here} of {all} here", { here: expected.filter(({ present }) => present).length, all: expected.length });
}

/**
 * @param {TableView} table
 * @param {TablePlayer} player
 */
function line(table, player) {
  const { player_id, present, points, left } = player;
  const mood = !present ? "asleep" : points === null ? "calm" : BY_POINTS[points];
  return h(
    "li",
    { key: player_id, class: left && "gone" },
    ownFace(player_id, mood),
    named(player),
    h("b", null, note(table, player)),
  );
}

/**
 * @param {TableView} table
 * @param {TablePlayer} player
 */
function note(table, { present, points, left }) {
  if (present && isOver(table)) return `+${points ?? 0}`;
  if (!present && table.phase !== "lobby") return t("absent");
  if (left) return tc("entrant", "left");
  return present && table.phase === "lobby" && "✓";
}
