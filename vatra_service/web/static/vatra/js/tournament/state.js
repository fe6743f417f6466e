// The tournament on this page, its standings, and the form that sets it up.

import { param, segment } from "../lib/address.js";
import { change, command, Problem } from "../lib/api.js";
import { attempt, deadEnd, explain, revalidate, show, signInLink } from "../lib/page.js";
import { everything } from "../lib/paging.js";
import { inWords } from "../lib/refusals.js";
import { session } from "../lib/session.js";
import { slice, watch } from "../lib/store.js";
import { followStream } from "../lib/stream.js";
import { t } from "../lib/words.js";
import { stage } from "./progress.js";

/** @import {PointsStanding, TournamentView} from "vatra-api" */
/** @import {Children} from "../lib/dom.js" */
/** @import {Picked} from "../lib/setup.js" */
/** @typedef {typeof evening.state & {tournament: TournamentView}} Evening */

/** @type {Record<string, string>} */
const OWN_WORDS = {
  too_few_players: t("It takes three who have agreed."),
  wrong_phase: t("This tournament is over."),
};

const SPREAD_MS_AN_ENTRANT = 10; // so that the phones of a large tournament do not all ask at once

export const evening = slice("tournament", {
  tournament: /** @type {TournamentView | null} */ (null),
  /** In a hall, only the big screen and the organiser get the whole tournament. */
  view: /** @type {"small" | "whole"} */ ("small"),
  standings: /** @type {PointsStanding[]} */ ([]),
  standingsAsOf: "",
  /** Whether the organiser has opened the form. */
  changing: false,
  picked: /** @type {Picked | null} */ (null),
});

/**
 * As a page, or in the API.
 * @param {Pick<TournamentView, "id" | "code">} tournament
 * @param {string} [rest]
 * @param {Record<string, string>} [query]
 */
export function address({ id, code }, rest = "", query = {}) {
  const all = String(new URLSearchParams({ ...(code && { code }), ...query }));
  return `/tournaments/${id}${rest}${all && `?${all}`}`;
}

/**
 * Follows the tournament in the page's address, and shows it.
 * @param {(evening: Evening) => Children} view
 */
export async function showTournament(view) {
  watchTournament(
    ({ name }) => name,
    (name) => show(name, () => view(/** @type {Evening} */ (evening.state))),
  );
  watchTournament(
    ({ abridged, organising }) => abridged && organising,
    (needsMore) => needsMore && evening.update({ view: "whole" }),
  );
  watchTournament(stage, (asOf) => asOf && loadStandings(asOf).catch(lose));
  await revalidate().then(follow, lose);
}

/**
 * Like `watch`, from when the tournament has come.
 * @template Value
 * @param {(tournament: TournamentView) => Value} select
 * @param {(value: Value) => unknown} effect
 */
export function watchTournament(select, effect) {
  watch(
    () => (evening.state.tournament ? select(evening.state.tournament) : undefined),
    (value) => effect(/** @type {Value} */ (value)),
  );
}

/**
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 */
export function request(method, route, body) {
  const path = `/tournaments/${segment(1)}${route}?view=${evening.state.view}`;
  return showAnswer(method === "POST" ? command(path, body) : change(method, path, body));
}

/** @param {Promise<TournamentView>} answer */
export async function showAnswer(answer) {
  const before = evening.state.tournament;
  const tournament = await answer;
  // Views have no order, so the stream's word is the last: it follows any change with a newer one.
  if (evening.state.tournament === before) evening.update({ tournament });
}

/**
 * @param {string} place Where a refusal is shown.
 * @param {() => Promise<unknown>} work
 */
export function act(place, work) {
  return attempt(place, work, { words: (problem) => OWN_WORDS[problem.code] ?? inWords(problem) });
}

/** Starts again when a visitor becomes a guest here, and when the page needs the other view. */
function follow() {
  const [{ view }, visitor] = [evening.state, !session()];
  const path = address({ id: segment(1), code: param("code") }, "/stream", { view });
  const stream = new AbortController();
  followStream(path, (tournament) => evening.update({ tournament }), { signal: stream.signal }).catch(lose);
  const stopWatching = watch(
    () => (visitor && session() !== null) || view !== evening.state.view,
    (outdated) => {
      if (!outdated) return;
      stopWatching();
      stream.abort();
      follow();
    },
  );
}

/** @param {string} asOf */
async function loadStandings(asOf) {
  const latest = () => /** @type {TournamentView} */ (evening.state.tournament);
  const crowd = evening.state.view === "small" ? latest().counts.entrants : 0;
  await new Promise((resolve) => setTimeout(resolve, Math.random() * crowd * SPREAD_MS_AN_ENTRANT));
  if (asOf !== stage(latest())) return;
  const { view } = evening.state;
  const standings = await everything(address(latest(), "/standings", view === "small" ? { view } : { limit: "100" }));
  if (asOf === stage(latest())) evening.update({ standings, standingsAsOf: asOf });
}

/** @param {unknown} error */
function lose(error) {
  if (!(error instanceof Problem && error.status === 404)) return explain(error);
  const advice = t("The link is wrong, or lacks the code. Ask the organiser for it.");
  deadEnd(t("No such tournament"), advice, !session() && signInLink());
}
