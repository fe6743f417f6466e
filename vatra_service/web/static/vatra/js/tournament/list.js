// The player's own tournaments, on the home page and in their history.

import { h, theirs } from "../lib/dom.js";
import { go } from "../lib/navigation.js";
import { attempt, explain, refusal } from "../lib/page.js";
import { PagedList } from "../lib/paging.js";
import { followStream } from "../lib/stream.js";
import { day } from "../lib/wording.js";
import { t } from "../lib/words.js";
import { enter, stakes } from "./joining.js";
import { isFinished, isIn, mayGoOn } from "./progress.js";
import { usher } from "./ushering.js";
import { howFar } from "./wording.js";

/** @import {TournamentView} from "vatra-api" */

/** @type {PagedList<TournamentView>} */
const own = new PagedList("tournaments", t("More tournaments"));

export function loadTournaments() {
  return own.open("/tournaments?limit=5&view=small");
}

/** So that a phone that has gone back to the home page is still taken to its table. */
export function waitForATable() {
  const playing = own.items.filter((each) => mayGoOn(each) && isIn(each) && !each.organising);
  const entered = playing.find((each) => !isFinished(each)) ?? playing[0];
  if (!entered) return;
  const stream = new AbortController();
  const hear = (/** @type {TournamentView} */ view) => {
    own.replace(({ id }) => id === view.id, view);
    usher(view);
    if (!mayGoOn(view)) stream.abort();
  };
  followStream(`/tournaments/${entered.id}/stream?view=small`, hear, { signal: stream.signal }).catch(explain);
}

export function runningTournaments() {
  const running = own.items.filter((each) => !isFinished(each));
  const invited = running.filter(({ you, organising }) => !you && !organising);
  return [invited.map(invitation), panel(running.filter((each) => each.organising || isIn(each)))];
}

export function allTournaments() {
  return panel(own.items, own.footer());
}

/**
 * To a tournament of one of the player's circles.
 * @param {TournamentView} tournament
 */
function invitation(tournament) {
  const { id, name } = tournament;
  const join = async () => {
    await enter(tournament).catch(async (error) => {
      await loadTournaments(); // it may have other terms by now
      throw error;
    });
    go(`/tournaments/${id}`);
  };
  return h(
    "section.panel.stack",
    { key: id },
    h("h2", null, h("a", { href: `/tournaments/${id}` }, theirs(name))),
    h("p", null, t("Your group has a tournament. If you are last:")),
    stakes(tournament),
    refusal(id),
    h("button.primary", { onclick: () => attempt(id, join) }, t("Agree and join")),
  );
}

/**
 * @param {TournamentView[]} tournaments
 * @param {import("../lib/dom.js").Child} [footer]
 */
function panel(tournaments, footer) {
  const list = h("ul.list.tables", null, tournaments.map(line));
  return (
    tournaments.length > 0 &&
    h("section.panel.stack.tournaments", null, h("h2", null, t("Your tournaments")), list, footer)
  );
}

/** @param {TournamentView} tournament */
function line(tournament) {
  const { id, name, phase, organising, created_at } = tournament;
  const [href, over] = [`/tournaments/${id}`, phase === "finished"];
  const about = over ? day(created_at) : howFar(tournament);
  return h(
    "li",
    { key: id },
    h("span.grow", null, theirs(name), h("br"), h("span.faint", null, about)),
    h(
      "span.row",
      null,
      organising && !over && h("a.button", { href: `${href}/screen` }, t("Big screen")),
      h("a.button", { href, class: !over && "primary" }, over ? t("Standings") : t("Return")),
    ),
  );
}
