import { cardPicture, cardRow, penaltyList } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { show } from "../lib/page.js";

/** @import {Children} from "../lib/dom.js" */

const TRADITIONAL_PENALTIES = {
  spades: "A blow of the fist, like a hammer",
  hearts: "A gentle stroke",
  diamonds: "A pinch with a twist",
  clubs: "Two rubs of the knuckles, in a cross",
};
const HOUSE_RULES = [
  ["Penalties", "A table can agree on other penalties, including ones that touch nobody."],
  [
    "Calling Fire",
    "Call on your turn or off it. Nothing tells you that you have a set, and a false call costs no hand.",
  ],
  ["The race", "Your own reaction is timed, with an allowance for a slow connection. Miss the slam and you lose."],
  ["The clock", "When your time is up, a move is made for you. Three in a row put your seat on autopilot."],
  ["Autopilot", "It passes, but never calls or slams. Take your seat back at any time, unless you left the game."],
  ["Longer games", "The host can have you play on until someone has lost up to five hands."],
  ["Stuck hands", "If 40 passes per player bring no Fire, the cards are dealt again."],
  ["A fair deck", "Its order is sealed before the loser names a card, and your browser checks the seal."],
];
const KEYS = [
  ["F", "Call Fire, or slam"],
  ["1–5", "Pass that card, counting from the left"],
  ["A", "Accept an offer"],
  ["R", "Refuse an offer"],
];

show("Rules", () => [
  h("h1", null, "How to play"),
  h("p", null, "Vatra means “fire”. It takes three to thirteen players, and the aim is not to be last."),
  h("h2", null, "The traditional game"),
  h("div.columns.steps", null, steps()),
  h(
    "div.columns",
    null,
    glossary("House rules", "These are not traditional. They make the game fair over a network.", HOUSE_RULES),
    glossary(
      "Keyboard",
      "Tab and Enter reach everything too.",
      KEYS.map(([key, meaning]) => [h("kbd", null, key), meaning]),
    ),
  ),
]);

function steps() {
  return [
    step(
      "1. Pass to the left",
      hand(["AS", "AH", "AD", "KC", "QH"], "QH"),
      "The deck has one rank for each player, and everyone gets four cards. On your turn, pass one face down to your left. Whoever starts stays a card short.",
    ),
    step(
      "2. Call Fire",
      cardRow(["AS", "AH", "AD", "AC"]),
      "Four of a kind? Call Fire, and you have won. Everyone else slams the table, and the last to do so loses.",
    ),
    step(
      "3. Name a card",
      hand(["9S", "4H", "JC", "7D", null], "7D"),
      "The loser names one of all 52 cards, and the winner turns the deck until it shows. Naming the 7 of diamonds here costs a spade, a heart and a club.",
    ),
    step(
      "4. Take the punishment",
      penaltyList(TRADITIONAL_PENALTIES),
      "Each card before the named one is a penalty, by tradition on the back of the loser's hand.",
    ),
    step(
      "Variant: the traveling card",
      hand(["KS", "KH", "KD", "KC", "2C"], "2C"),
      "One extra card fits no set, and whoever is dealt it shows it. You cannot call Fire while you hold it. Cards are offered face down: your neighbour may refuse one, but must then take your second.",
    ),
  ];
}

/**
 * @param {(string | null)[]} cards
 * @param {string} marked
 */
function hand(cards, marked) {
  return h(
    "span.cards",
    null,
    cards.map((card) => cardPicture(card, { marked: card === marked })),
  );
}

/**
 * @param {string} title
 * @param {Children[number]} picture
 * @param {string} text
 */
function step(title, picture, text) {
  return h("section.panel.stack", null, h("h3", null, title), picture, h("p", null, text));
}

/**
 * @param {string} title
 * @param {string} lead
 * @param {Children[]} entries
 */
function glossary(title, lead, entries) {
  const lines = entries.map(([term, meaning]) => [h("dt", null, term), h("dd", null, meaning)]);
  return h("section.panel.stack", null, h("h2", null, title), h("p.faint", null, lead), h("dl", null, lines));
}
