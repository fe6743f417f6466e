// What the organiser's next step would do to the tournament, so that they can be told before they take it.

import { FEWEST_PLAYERS, isFinished, tablesInPlay } from "./progress.js";

/** @import {TableView, TournamentView} from "vatra-api" */

/** @param {TableView} table */
export function awaitedAt({ players }) {
  return players.filter(({ present, left }) => !present && !left);
}

/**
 * Whether starting this lobby now would call it off.
 * @param {TableView} table
 */
export function hasTooFew({ players }) {
  return players.filter(({ present, left }) => present && !left).length < FEWEST_PLAYERS;
}

/**
 * Whether the tournament ends once these tables are gone. A last round in which nobody has played is seated again,
 * unless it is the final.
 * @param {TournamentView} tournament
 * @param {TableView[]} tables
 */
export function endsWithout(tournament, tables) {
  const inPlay = tablesInPlay(tournament);
  const started = tournament.tables.some(({ phase, players }) =>
    phase === "aborted" ? players.some(({ points }) => points !== null) : phase !== "lobby",
  );
  const last = !isFinished(tournament) && tournament.round === tournament.rounds && (started || tournament.final);
  return last && inPlay.length > 0 && inPlay.every(({ game }) => tables.some((each) => each.game === game));
}

/**
 * The table that could not go on if this player were removed, if any.
 * @param {TournamentView} tournament
 * @param {string} playerId
 */
export function tablesThatNeed(tournament, playerId) {
  return tablesInPlay(tournament).filter(({ phase, players }) => {
    const staying = players.filter(({ left }) => !left);
    const fewest = phase === "lobby" ? FEWEST_PLAYERS : 1;
    return staying.length <= fewest && staying.some(({ player_id }) => player_id === playerId);
  });
}
