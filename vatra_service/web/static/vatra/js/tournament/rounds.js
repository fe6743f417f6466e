// How the organiser moves a tournament on: seating rounds, starting tables, adding to it and ending it.

import { command, Problem } from "../lib/api.js";
import { h, labelOf } from "../lib/dom.js";
import { ask } from "../lib/question.js";
import { fill, listOf, t, tn } from "../lib/words.js";
import { awaitedAt, endsWithout, hasTooFew } from "./consequences.js";
import { FEWEST_PLAYERS, isFinished, mayGoOn } from "./progress.js";
import { MOST_ROUNDS } from "./setup.js";
import { act, request } from "./state.js";

/** @import {TableView, TournamentView} from "vatra-api" */

const MOST_NAMED = 4;

/** @param {TournamentView} tournament */
export function nextRoundButton(tournament) {
  const possible = tournament.counts.agreed >= FEWEST_PLAYERS;
  const onclick = () => possible && act("round", () => request("POST", "/rounds").catch(unless("round_in_play")));
  const words = tournament.round ? t("Next round") : t("First round");
  return h("button", { key: "next", "aria-disabled": !possible, class: possible && "primary", onclick }, words);
}

/**
 * @param {TournamentView} tournament
 * @param {boolean} [advised]
 */
export function finalButton({ finalists, entrants, table_size }, advised = false) {
  const onclick = async () => {
    const names = finalists.flatMap((id) => entrants.filter(({ player_id }) => player_id === id)).map(labelOf);
    const question = tn(
      "Seat {count} player at a final table?",
      "Seat {count} players at a final table?",
      names.length,
    );
    const consequence = t("{names} play one game. Its winner is first, and it ends the tournament.");
    const whyThese = t(
      "A final table seats the best {size}, and whoever has as many points as the last of them, up to 13.",
      { size: table_size },
    );
    if (await ask(question, [whyThese, " ", fill(consequence, { names: listOf(names) })], t("Yes, seat them")))
      act("round", () => request("POST", "/rounds", { final: true }));
  };
  return finalists.length > 0 && h("button", { key: "final", class: advised && "primary", onclick }, t("Final table"));
}

/** @param {TournamentView} tournament */
export function extraRoundButton(tournament) {
  const { round, final } = tournament;
  const rounds = (isFinished(tournament) ? round : tournament.rounds) + 1;
  const onclick = async () => {
    const consequence = t("Everyone plays round {rounds}, and keeps the points that they have.", { rounds });
    if (await ask(t("Add a round?"), consequence, t("Yes, add it")))
      act("round", () => request("PATCH", "", { rounds }));
  };
  const possible = round > 0 && !final && mayGoOn(tournament) && rounds <= MOST_ROUNDS;
  return possible && h("button", { key: "extra", onclick }, t("Add a round"));
}

/**
 * @param {TournamentView} tournament
 * @param {TableView[]} lobbies
 */
export async function startTables(tournament, lobbies) {
  const agreed = lobbies.every(hasTooFew) ? askToCallOff(tournament, lobbies) : askToStart(lobbies);
  if (!(await agreed)) return;
  await act("round", async () => {
    for (const { game } of lobbies) await command(`/games/${game}/start`).catch(unless("wrong_phase"));
  });
}

export function endButton() {
  const end = async () => {
    if (await askToEnd(t("No more rounds are played. Games that have started play out, and count.")))
      act("round", () => request("POST", "/finish"));
  };
  return h("button.quiet", { onclick: end }, t("End the tournament"));
}

/** @param {string} why */
export function askToEnd(why) {
  return ask(t("End the tournament?"), why, t("Yes, end it"));
}

/** @param {TableView[]} lobbies */
function askToStart(lobbies) {
  const missing = lobbies.flatMap(awaitedAt).map(labelOf);
  const question =
    missing.length > MOST_NAMED
      ? tn("Start without {count} player?", "Start without {count} players?", missing.length)
      : fill(t("Start without {names}?"), { names: listOf(missing) });
  const short = lobbies.filter(hasTooFew).length;
  const calledOff = tn(
    "{count} table has fewer than three, and is called off.",
    "{count} tables have fewer than three, and are called off.",
    short,
  );
  return ask(question, [t("They sit this round out."), short > 0 && [" ", calledOff]], t("Yes, start"));
}

/**
 * @param {TournamentView} tournament
 * @param {TableView[]} lobbies
 */
function askToCallOff(tournament, lobbies) {
  const why = t("Fewer than three have tapped “I am here”, so no game can start.");
  if (endsWithout(tournament, lobbies))
    return askToEnd(`${why} ${t("This is the last round, and no other table is playing.")}`);
  const question =
    lobbies.length > 1
      ? tn("Call off {count} table?", "Call off {count} tables?", lobbies.length)
      : t("Call off table {number}?", { number: lobbies[0].number });
  return ask(question, why, t("Yes, call it off"));
}

/** @param {string} code Says only that what was asked for has just happened. */
function unless(code) {
  return (/** @type {unknown} */ error) => {
    if (!(error instanceof Problem && error.code === code)) throw error;
  };
}
