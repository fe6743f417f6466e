// How a game ended: the winner's moment and what is owed, or why it was called off.

import { move } from "../game/moves.js";
import { can, isYou, who } from "../game/selectors.js";
import { address } from "../game/store.js";
import { addressOf } from "../lib/api.js";
import { cardRow, penaltyList } from "../lib/cards.js";
import { confetti, crowned } from "../lib/cheers.js";
import { h } from "../lib/dom.js";
import { face } from "../lib/faces.js";
import { heading, refusal } from "../lib/page.js";
import { session } from "../lib/session.js";
import { settleButtons } from "../lib/settling.js";
import { playWithWhom, strangersButton } from "../lib/strangers.js";
import { fill, t, tn } from "../lib/words.js";
import { fraudWarning } from "./commitment.js";

/** @import {AbortReason, GameView, PunishmentView} from "vatra-api" */

/** @type {Record<AbortReason, string>} */
const WHY_CALLED_OFF = {
  stalemate: t("Three hands in a row ended without a Fire."),
  abandoned: t("Everyone left or stopped playing."),
  idle: t("Nothing happened in the lobby for an hour."),
  staff: t("The server's staff stopped it."),
};

/**
 * @param {GameView} game
 * @param {PunishmentView} punishment
 */
export function winnersMoment(game, { winner }) {
  return h(
    "header.winner",
    null,
    confetti(),
    crowned(face(game.seats, winner, "glad")),
    heading(isYou(game, winner) ? t("You win!") : fill(t("{name} wins!"), { name: who(game, winner) })),
  );
}

/**
 * @param {GameView} game
 * @param {PunishmentView} punishment
 */
export function debtPanel(game, punishment) {
  const { loser, named, revealed, tally } = punishment;
  return h(
    "section.panel.stack.debt",
    { key: "debt" },
    h(
      "div.call",
      null,
      face(game.seats, loser, revealed.length > 1 ? "sorry" : "glad"),
      h("h2", { "aria-live": "polite" }, debt(game, punishment)),
    ),
    fraudWarning(game),
    penaltyList(game.terms.penalties, tally),
    can(game, "settle") && settleButtons((status) => move("settle", { move: "settle", body: { status } })),
    refusal("settle"),
    h("div.turned-cards", null, cardRow(revealed, named ?? undefined)),
  );
}

/** @param {GameView} game */
export function calledOff(game) {
  return h(
    "div.panel.narrow.stack",
    null,
    heading(t("This game was called off")),
    h("p", null, whyCalledOff(game), " ", whatItCountsFor(game)),
  );
}

/** @param {GameView} game */
function whatItCountsFor(game) {
  if (!game.tournament) return t("It counts for nobody.");
  return game.hand
    ? t("Whoever was still playing gets one point.")
    : t("Whoever had come gets one point, unless no table of this round is played.");
}

/**
 * A lobby that its host calls off is `abandoned` too, but has not been deserted.
 * @param {GameView} game
 */
function whyCalledOff({ abort_reason, hand, quick, tournament, organiser, seats }) {
  if (abort_reason !== "abandoned" || hand) return abort_reason && WHY_CALLED_OFF[abort_reason];
  if (tournament) return t("Fewer than three had come, or the organiser ended it.");
  if (quick) return t("Everyone left, or did not agree in time.");
  return organiser || seats.some(({ bot }) => !bot) ? t("The host closed the table.") : WHY_CALLED_OFF.abandoned;
}

/** @param {GameView} game */
export function waysOn(game) {
  const username = game.seats.find(({ seat }) => isYou(game, seat))?.username;
  return h(
    "div.row",
    { key: "ways-on" },
    game.hand && h("a.button.grow", { href: address("/hands") }, t("Replay the hands")),
    username
      ? h("a.button.grow", { href: `/players/${username}` }, t("Your history"))
      : h("a.button.grow", { href: "/" }, t("Home")),
    game.organising && !game.tournament && h("a.button.grow", { href: addressOf(game, "/screen") }, t("Big screen")),
    game.quick && session() && [strangersButton("button.grow", playWithWhom(), game), refusal("strangers")],
  );
}

/**
 * @param {GameView} game
 * @param {PunishmentView} punishment
 */
function debt(game, { loser, revealed, status }) {
  const count = revealed.length - 1;
  if (count === 0) return t("The very first card! No penalties at all.");
  if (status === "owed" && isYou(game, loser))
    return tn("You owe {count} penalty.", "You owe {count} penalties.", count);
  const sentences = {
    owed: tn("{name} owes {count} penalty.", "{name} owes {count} penalties.", count),
    served: tn("{name}: {count} penalty, served.", "{name}: {count} penalties, served.", count),
    forgiven: tn("{name}: {count} penalty, forgiven.", "{name}: {count} penalties, forgiven.", count),
  };
  return fill(sentences[status === "drawing" ? "owed" : status], { name: who(game, loser) });
}
