// An ended hand as a row of steps: the deal, each pass or refused offer, and the ending.

import { cardName, FULL_DECK } from "../lib/cards.js";
import { theirs } from "../lib/page.js";

/** @import {Children} from "../lib/dom.js" */
/** @import {OpenHand} from "./types.js" */

/**
 * @typedef {object} Step
 * @property {string[][]} cards What each seat holds afterwards.
 * @property {Children} story
 * @property {Record<number, string>} parts What the seats that took part did.
 * @property {string} [card] The one that was passed or refused.
 */

const ORDER = [...FULL_DECK, "JOKER"];

/**
 * @param {OpenHand} hand
 * @param {(seat: number) => string} nameOf
 * @returns {Step[]}
 */
export function stepsOf({ dealer, deal, passes, result, void_reason }, nameOf) {
  const who = (/** @type {number} */ seat) => theirs(nameOf(seat));
  let cards = deal.map(sorted);
  /** @type {Step[]} */
  const steps = [{ cards, story: [who(dealer), " deals."], parts: { [dealer]: "deals" } }];

  for (const { from, to, card, refused, auto } of passes) {
    const named = `the ${cardName(card)}`;
    if (refused) {
      const story = [who(from), ` offers ${named}, and `, who(to), " refuses it."];
      steps.push({ cards, card, story, parts: { [from]: "offers", [to]: "refuses" } });
    } else {
      cards = cards.map((held, seat) => (seat === to ? sorted([...held, card]) : held.filter((each) => each !== card)));
      const story = [who(from), ` passes ${named} to `, who(to), auto ? ". The server chose the card." : "."];
      steps.push({ cards, card, story, parts: { [from]: "passes", [to]: "receives" } });
    }
  }

  if (!result) {
    const why = void_reason === "outage" ? "The server had trouble during the race" : "Nobody called Fire";
    return [...steps, { cards, story: [`${why}, so the hand is void.`], parts: {} }];
  }
  const { winner, loser, reason } = result;
  const story = [who(winner), " calls Fire. ", who(loser), reason === "missed" ? " never slams." : " slams last."];
  return [...steps, { cards, story, parts: { [winner]: "Fire!", [loser]: "loses" } }];
}

/** @param {string[]} cards */
function sorted(cards) {
  return [...cards].sort((a, b) => ORDER.indexOf(a) - ORDER.indexOf(b));
}
