// What a player agrees to, and the requests that enter them. The tournament's page and the home page both offer it.

import { command } from "../lib/api.js";
import { aboutTheDrawnHand, aboutTheTravelingCard, howPenaltiesAreDrawn, penaltyList } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { isIn } from "./progress.js";

/** @import {TournamentView} from "vatra-api" */

/** @param {TournamentView} tournament */
export function stakes({ terms, options }) {
  return [
    terms.on_screen && h("p", null, aboutTheDrawnHand()),
    penaltyList(terms.penalties),
    h("p.faint", null, howPenaltiesAreDrawn()),
    options.traveling_card && h("p.faint", null, aboutTheTravelingCard()),
  ];
}

/**
 * @param {TournamentView} tournament As the player read it.
 * @param {string} [view]
 * @returns {Promise<TournamentView>}
 */
export async function enter(tournament, view = "small") {
  const { id, code, terms } = tournament;
  if (!isIn(tournament)) await command(`/tournaments/join?view=${view}`, { code });
  return command(`/tournaments/${id}/agree?view=${view}`, { revision: terms.revision });
}
