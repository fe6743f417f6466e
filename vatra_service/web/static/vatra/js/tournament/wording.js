import { t } from "../lib/words.js";
import { roundInPlay } from "./progress.js";

/** @import {TournamentView} from "vatra-api" */

/** @param {Pick<TournamentView, "round" | "rounds" | "final">} tournament */
export function roundName({ round, rounds, final }) {
  return final ? t("Final table") : t("Round {round} of {rounds}", { round, rounds });
}

/** @param {TournamentView} tournament */
export function howFar(tournament) {
  const { phase, round, rounds } = tournament;
  if (roundInPlay(tournament)) return roundName(tournament);
  if (phase === "finished") return round ? t("Final standings") : t("Called off");
  return round ? t("After round {round} of {rounds}", { round, rounds }) : t("Waiting for the first round");
}
