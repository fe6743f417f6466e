// The organiser's bar, on the big screen or on a phone: what the tournament waits for, and the next step.

import { h } from "../lib/dom.js";
import { refusal } from "../lib/page.js";
import { fill, listOf, t, tn } from "../lib/words.js";
import {
  FEWEST_PLAYERS,
  hasRoundsToCome,
  isDecided,
  isFinished,
  levelAtTheTop,
  roundInPlay,
  tablesInPlay,
} from "./progress.js";
import { extraRoundButton, finalButton, nextRoundButton, startTables } from "./rounds.js";

/** @import {PointsStanding, TournamentView} from "vatra-api" */
/** @import {Child} from "../lib/dom.js" */
/** @import {Evening} from "./state.js" */

const MOST_TABLES_NAMED = 6;

/**
 * @param {Evening} state
 * @param {Child} way To the other of the organiser's two pages.
 */
export function organiserBar({ tournament, standings, standingsAsOf }, way) {
  const level = isDecided(tournament, standingsAsOf) && tournament.finalists.length ? levelAtTheTop(standings) : [];
  const [status, step] = roundInPlay(tournament)
    ? [awaitedTables(tournament), startAllButton(tournament)]
    : isFinished(tournament)
      ? [aboutTheTie(level), finalButton(tournament, level.length > 0)]
      : [readiness(tournament), nextRoundButton(tournament)];
  return h(
    "div.action-bar.organising",
    null,
    h("p.grow.readiness", { role: "status" }, status),
    refusal("round"),
    h("div.row", null, way, !hasRoundsToCome(tournament) && extraRoundButton(tournament), step),
  );
}

/**
 * In a hall, the last few tables are hard to find among the finished ones.
 * @param {TournamentView} tournament
 */
function awaitedTables(tournament) {
  const numbers = tablesInPlay(tournament).map(({ number }) => number);
  if (!numbers.length || numbers.length === tournament.tables.length) return null;
  return numbers.length > MOST_TABLES_NAMED
    ? tn("{count} table has yet to finish.", "{count} tables have yet to finish.", numbers.length)
    : fill(tn("Waiting for table {numbers}.", "Waiting for tables {numbers}.", numbers.length), {
        numbers: listOf(numbers),
      });
}

/** @param {TournamentView} tournament */
function startAllButton(tournament) {
  const waiting = tablesInPlay(tournament).filter(({ phase }) => phase === "lobby");
  return waiting.length > 1 && h("button", { onclick: () => startTables(tournament, waiting) }, t("Start every table"));
}

/** @param {PointsStanding[]} level */
function aboutTheTie({ length }) {
  return length > 0 && tn("{count} player has the most points.", "{count} players share the most points.", length);
}

/** @param {TournamentView} tournament */
function readiness({ counts }) {
  const undecided = counts.entrants - counts.agreed;
  if (counts.agreed < FEWEST_PLAYERS) return t("It takes three who have agreed.");
  return undecided > 0 && tn("{count} player has yet to agree.", "{count} players have yet to agree.", undecided);
}
