// How far a tournament has come, and who is in it.

/** @import {Phase, PointsStanding, TournamentView} from "vatra-api" */

export const FEWEST_PLAYERS = 3;

/** @param {{phase: Phase}} table */
export function isOver({ phase }) {
  return phase === "finished" || phase === "aborted";
}

/** @param {TournamentView} tournament */
export function roundInPlay({ counts }) {
  return counts.tables_in_play > 0;
}

/**
 * Those that the next round waits for.
 * @param {TournamentView} tournament
 */
export function tablesInPlay({ tables }) {
  return tables.filter((table) => !isOver(table) && !table.deserted);
}

/** @param {TournamentView} tournament */
export function roundsPlayed(tournament) {
  return tournament.round - Number(roundInPlay(tournament));
}

/** @param {TournamentView} tournament */
export function isFinished({ phase }) {
  return phase === "finished";
}

/**
 * For a day after the end, the organiser can still add a round or seat a final table.
 * @param {TournamentView} tournament
 */
export function mayGoOn(tournament) {
  return !isFinished(tournament) || Date.parse(tournament.extendable_until ?? "") > Date.now();
}

/** @param {TournamentView} tournament */
export function hasRoundsToCome(tournament) {
  return !isFinished(tournament) && tournament.round < tournament.rounds;
}

/**
 * The last game has ended, and the standings have it.
 * @param {TournamentView} tournament
 * @param {string} standingsAsOf
 */
export function isDecided(tournament, standingsAsOf) {
  return isFinished(tournament) && !roundInPlay(tournament) && standingsAsOf === stage(tournament);
}

/**
 * The standings are read again only when this changes, or hundreds of phones would ask after every table.
 * @param {TournamentView} tournament
 * @returns {string} Empty while there are no standings.
 */
export function stage(tournament) {
  const { entrants, tables, counts, you } = tournament;
  const played = roundsPlayed(tournament);
  const named = entrants.map(({ player_id, label }) => [player_id, label]);
  const playingOn = tables.filter(({ deserted }) => deserted).length;
  return played ? String([played, you !== null, counts.unranked, playingOn, named]) : "";
}

/**
 * Those who have the most points, if they are several.
 * @param {PointsStanding[]} standings
 */
export function levelAtTheTop(standings) {
  const level = standings.filter(({ points, games }) => games > 0 && points === standings[0].points);
  return level.length > 1 ? level : [];
}

/** @param {TournamentView} tournament */
export function stillIn({ entrants }) {
  return entrants.filter(({ left }) => !left);
}

/** @param {TournamentView} tournament */
export function isIn({ you }) {
  return Boolean(you && !you.left);
}

/** @param {TournamentView} tournament */
export function mayAgree(tournament) {
  const { you } = tournament;
  return !isFinished(tournament) && !you?.banned && !(isIn(tournament) && you?.agreed);
}

/**
 * Whether the player has a table that is waiting or playing.
 * @param {TournamentView} tournament
 */
export function isCalled({ you }) {
  return Boolean(you?.table_phase && !isOver({ phase: you.table_phase }));
}
