import { h } from "./dom.js";
import { theirs } from "./page.js";

/** @import {Penalties, Suit} from "./types.js" */

/** @type {Record<string, Suit>} */
export const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
export const RANKS = ["A", "K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3", "2"];
export const FULL_DECK = RANKS.flatMap((rank) => Object.keys(SUITS).map((suit) => rank + suit));

/** @type {Record<string, string>} */
const RANK_WORDS = { A: "ace", K: "king", Q: "queen", J: "jack" };
const SHAPES = {
  spades:
    "M12 1C9 6 2 9 2 14a4.6 4.6 0 0 0 8.6 2.3C10.4 19 9.5 21 8 23h8c-1.5-2-2.4-4-2.6-6.7A4.6 4.6 0 0 0 22 14c0-5-7-8-10-13z",
  hearts: "M12 22C9 17 1.5 13.5 1.5 7.8A5.4 5.4 0 0 1 12 6a5.4 5.4 0 0 1 10.5 1.8C22.5 13.5 15 17 12 22z",
  diamonds: "M12 1q4 6.5 9 11q-5 4.5-9 11q-4-6.5-9-11q5-4.5 9-11z",
  clubs:
    "M8.7 9.7a4.9 4.9 0 1 1 6.6 0a4.9 4.9 0 1 1-2.2 6.6c.2 2.7 1.2 4.7 2.9 6.7H8c1.7-2 2.7-4 2.9-6.7a4.9 4.9 0 1 1-2.2-6.6z",
  joker: "M12 1l3 7.5 8 .5-6.2 5.2 2 7.8-6.8-4.3L5.2 22l2-7.8L1 9l8-.5z",
};

/** @param {string} rank */
export function rankName(rank) {
  return RANK_WORDS[rank] ?? rank;
}

/** @param {string} card */
export function cardName(card) {
  return card === "JOKER" ? "joker" : `${rankName(card.slice(0, -1))} of ${SUITS[card.slice(-1)]}`;
}

/** @param {Suit | "joker"} suit */
export function suitSign(suit) {
  const props = { class: suit, viewBox: "0 0 24 24", role: "img", "aria-label": suit };
  return h("svg.suit", props, h("path", { d: SHAPES[suit] }));
}

/**
 * @param {string | null} card Null for a card that lies face down.
 * @param {{marked?: boolean}} [options]
 */
export function cardPicture(card, { marked = false } = {}) {
  if (!card) return h("span.card.back", { "aria-hidden": true });
  const suit = card === "JOKER" ? "joker" : SUITS[card.slice(-1)];
  const props = { key: card, class: [suit, marked && "marked"], role: "img", "aria-label": cardName(card) };
  return h("span.card", props, h("span.rank", null, card === "JOKER" ? card : card.slice(0, -1)), suitSign(suit));
}

/** @param {string[]} cards */
export function cardRow(cards) {
  return h(
    "span.cards",
    null,
    cards.map((card) => cardPicture(card)),
  );
}

/**
 * @param {Penalties} penalties
 * @param {Record<Suit, number>} [tally] How many of each have been drawn.
 */
export function penaltyList(penalties, tally) {
  const line = (/** @type {Suit} */ suit) =>
    h(
      "li",
      null,
      suitSign(suit),
      h("span.grow", null, theirs(penalties[suit])),
      tally && h("span.count", null, `× ${tally[suit]}`),
    );
  return h("ul.list", { "aria-label": "Penalties" }, Object.values(SUITS).map(line));
}
