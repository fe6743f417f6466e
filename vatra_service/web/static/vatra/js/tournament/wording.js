import { t } from "../lib/words.js";
import { roundInPlay } from "./progress.js";

/** @import {TournamentView} from "vatra-api" */

/** @param {TournamentView} tournament */
export function howFar(tournament) {
  const { phase, round, rounds, final } = tournament;
  if (roundInPlay(tournament)) return final ? t("Final table") : t("Round {round} of {rounds}", { round, rounds });
  if (phase === "finished") return round ? t("Final standings") : t("Called off");
  return round ? t("After round {round} of {rounds}", { round, rounds }) : t("Waiting for the first round");
}
