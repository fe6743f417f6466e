// Advice for a newcomer. It speaks of the player's cards only against bots: among people, noticing a set is the game.

import { aboutTheTravelingCard, cardName, rankOf } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/page.js";
import { recall, remember } from "../lib/storage.js";
import { t } from "../lib/words.js";
import { aloneWithBots, can, game } from "./state.js";

/** @import {HandView, YourView} from "vatra-api" */

const NO_HINTS = "vatra.no-hints";

/**
 * @param {HandView} hand
 * @returns {{text?: string, card?: string, fire?: boolean}}
 */
export function advice(hand) {
  if (game.phase !== "passing") return {};
  const hinted = game.you && aloneWithBots() && !recall(NO_HINTS) ? hint(game.you, hand) : { fire: false };
  const justMet = hand.traveling_card && hand.number === 1 && hand.passes < game.seats.length;
  if (justMet && !hinted.fire) return { text: aboutTheTravelingCard() };
  if (can("accept")) return { text: t("It may be the traveling card. Refuse it, and you must take the next.") };
  return hinted;
}

export function hintsSwitch() {
  const onclick = () => {
    remember(NO_HINTS, !recall(NO_HINTS));
    redraw();
  };
  return aloneWithBots() && h("button.quiet", { key: "hints", "aria-pressed": !recall(NO_HINTS), onclick }, t("Hints"));
}

/**
 * @param {YourView} you
 * @param {HandView} hand
 */
function hint({ cards, passable }, hand) {
  if (can("fire")) return { text: t("You have four of a kind. Press FIRE!"), fire: true };
  if (!can("pass")) return { text: t("Stay sharp. If anyone calls Fire, tap the screen at once.") };
  const worth = (/** @type {string} */ card) =>
    card === hand.traveling_card?.card ? 0 : cards.filter((held) => rankOf(held) === rankOf(card)).length;
  const [card] = [...passable].reverse().sort((a, b) => worth(a) - worth(b));
  return { text: t("Keep the cards that match. You can spare the {card}.", { card: cardName(card) }), card };
}
