// A player's own part: joining, agreeing, what comes next, and leaving.

import { aboutTheTravelingCard, howPenaltiesAreDrawn, penaltyList } from "../lib/cards.js";
import { h, submitting } from "../lib/dom.js";
import { reconnect } from "../lib/follow.js";
import { ensurePlayer, nameField } from "../lib/guests.js";
import { refusal, signInLink } from "../lib/page.js";
import { ask } from "../lib/question.js";
import { session } from "../lib/session.js";
import { notYou } from "../lib/switching.js";
import { t, tn } from "../lib/words.js";
import { act, isFinished, request, roundInPlay, standings, tournament } from "./state.js";
import { isOver, yourTable } from "./ushering.js";

/** @import {ServerView} from "vatra-api" */

export function isIn() {
  return Boolean(tournament.you && !tournament.you.left);
}

export function mayAgree() {
  return !isFinished() && !(isIn() && tournament.you?.agreed);
}

export function stakes() {
  const { terms, options } = tournament;
  return [
    h("h2", null, t("If you are last")),
    penaltyList(terms.penalties),
    h("p.faint", null, howPenaltiesAreDrawn()),
    options.traveling_card && h("p.faint", null, aboutTheTravelingCard()),
  ];
}

/** @param {ServerView} server */
export function consentForm(server) {
  const player = session()?.player;
  const { revision } = tournament.terms;
  // A new key for each revision, so that a tap meant for the last one does not agree to it.
  const button = h(
    "button.primary.large",
    { key: revision },
    isIn() ? t("I agree to these penalties") : t("Agree and join"),
  );
  return h(
    "form.panel.stack.consent",
    { onsubmit: submitting(() => act("entry", () => enter(revision))) },
    isIn() && revision > 1 && h("p.notice", null, t("The organiser changed the terms. Read them and agree again.")),
    stakes(),
    (player || server.guests) && [notYou(), nameField(), button],
    refusal("entry"),
    !isIn() && (!player || player.guest) && signInLink(server.guests ? t("I have an account") : t("Sign in to join")),
  );
}

export function yourPanel() {
  const table = yourTable(tournament);
  const mine = standings.find(({ player }) => player.id === session()?.player.id);
  const playing = table && !isOver(table);
  return h(
    "section.panel.stack.yours",
    { "aria-live": "polite" },
    h(
      "h2",
      null,
      mine?.games
        ? tn("Place {rank}, with {count} point", "Place {rank}, with {count} points", mine.points, { rank: mine.rank })
        : t("You are in"),
    ),
    !playing && !isFinished() && [h("p", null, whatNext()), notYou()],
    table &&
      h(
        "a.button",
        { href: `/games/${table.game}`, class: playing && "primary" },
        playing ? t("Go to table {number}", { number: table.number }) : t("Your last game"),
      ),
  );
}

export function leaveButton() {
  const leave = async () => {
    if (await ask(t("Leave the tournament?"), t("You keep your points, and can join again."), t("Yes, leave")))
      act("leaving", () => request("POST", "/leave"));
  };
  return [h("button.quiet", { onclick: leave }, t("Leave the tournament")), refusal("leaving")];
}

function whatNext() {
  const { round, rounds } = tournament;
  if (round === rounds) return t("The last round is being played.");
  const next = t("Keep this page open: it takes you to your table.");
  return roundInPlay() && !yourTable(tournament) ? [t("You play in the next round."), " ", next] : next;
}

/** @param {number} revision */
async function enter(revision) {
  const newcomer = !session();
  await ensurePlayer(tournament.code);
  if (newcomer) reconnect(); // as themselves
  if (!isIn()) await request("POST", "/join", { code: tournament.code });
  await request("POST", "/agree", { revision });
}
