// Takes an entrant's phone to their table and back.

import { segment } from "../lib/address.js";
import { go } from "../lib/navigation.js";
import { session } from "../lib/session.js";
import { recall, remember } from "../lib/storage.js";
import { isCalled } from "./progress.js";

/** @import {TournamentView} from "vatra-api" */

const SENT = "vatra.sent-to-table";
const ON_THE_WAY_MS = 10_000;

/**
 * Once for each table, so that a player can look back at the tournament. Whoever signs in here next is taken afresh.
 * @param {TournamentView} tournament
 */
export function usher(tournament) {
  const [game, player, sent] = [tournament.you?.game, session()?.player.id, recall(SENT)];
  if (!isCalled(tournament) || (sent?.game === game && sent.player === player)) return;
  const { id, you, round, rounds, final } = tournament;
  remember(SENT, { tournament: id, game, player, number: you?.table, round, rounds, final, at: Date.now() });
  go(`/games/${game}`, { replace: true });
}

/**
 * What the phone knew of this table when it was sent there, so that a hall's phones need not all ask again.
 * @param {string} game
 * @returns {{number: number, round: number, rounds: number, final: boolean} | null}
 */
export function placeOf(game) {
  const sent = recall(SENT);
  return sent?.game === game && sent.number ? sent : null;
}

/**
 * Whether this phone has just been sent to the table, as the rest of the hall will have been.
 * @param {string} game
 */
export function wasJustCalledTo(game) {
  const sent = recall(SENT);
  return sent?.game === game && Date.now() - sent.at < ON_THE_WAY_MS;
}

/** For someone whose table has started without them. Says whether this page is such a table's. */
export function backToTheTournament() {
  const sent = recall(SENT);
  if (sent?.game !== segment(1)) return false;
  go(`/tournaments/${sent.tournament}`, { replace: true });
  return true;
}
