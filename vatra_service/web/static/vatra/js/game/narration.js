// The game in words, for a screen reader.

import { cardName } from "../lib/cards.js";
import { announce } from "../lib/page.js";
import { can, game, isYou, nameOf } from "./state.js";

/** @import {GameEvent} from "../lib/types.js" */

const name = (/** @type {number} */ seat) => (isYou(seat) ? "you" : nameOf(seat));
const hand = () => game.you?.cards.map(cardName).join(", ");

/** @type {Record<string, (event: GameEvent) => string | false>} */
const LINES = {
  player_joined: ({ seat }) => `${name(seat)} joined.`,
  player_left: () => "A player left.",
  terms_changed: () => can("agree") && "The terms changed. Read them and agree again.",
  terms_agreed: ({ seat }) => `${name(seat)} agreed.`,
  hand_dealt: ({ hand: number, cards, traveling_card }) =>
    `Hand ${number}. ${cards && !can("pass") ? `You hold ${hand()}.` : ""}` +
    (traveling_card ? ` The traveling card was dealt to ${name(traveling_card.dealt_to)}.` : ""),
  card_offered: ({ from, to }) => isYou(to) && `${name(from)} offers you a card. Press A to accept or R to refuse.`,
  offer_refused: ({ to }) => `${name(to)} refused.`,
  card_passed: ({ from, to, card }) =>
    `${name(from)} passed ${card ? `the ${cardName(card)}` : "a card"} to ${name(to)}.`,
  hand_ended: ({ loser }) => `${name(loser)} lost the hand.`,
  hand_voided: ({ reason }) => (reason === "outage" ? "The server had trouble. Nobody loses." : "The hand is void."),
  autopilot_changed: ({ seat, on }) => `Autopilot is ${on ? "on" : "off"} for ${name(seat)}.`,
  punishment_started: () => can("name") && "Name a card.",
  card_named: ({ card }) => `The ${cardName(card)} was named.`,
  game_finished: () => `The named card showed after ${(game.punishment?.revealed.length ?? 1) - 1} penalties.`,
  punishment_settled: ({ status }) => `The punishment is ${status}.`,
  game_aborted: () => "The game was called off.",
  rematch_created: () => "A rematch is open.",
};

/** @param {GameEvent[]} events */
export function narrate(events) {
  const last = events.at(-1);
  if (game.phase === "reacting") return; // nothing may talk over the call of Fire
  const lines = [
    ...events.map((event) => LINES[event.type]?.(event)),
    last?.type === "card_revealed" && cardName(last.card),
    can("pass") && `Your turn. You hold ${hand()}.`,
  ].filter(Boolean);
  if (lines.length) announce(lines.join(" "));
}
