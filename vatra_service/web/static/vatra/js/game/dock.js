// The player's own things, under their thumb. Nothing here changes size, so nothing moves under a finger.

import { cardName, cardPicture } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { refusal } from "../lib/page.js";
import { play } from "../lib/sounds.js";
import { t } from "../lib/words.js";
import { advice } from "./hints.js";
import { move } from "./moves.js";
import { prompt } from "./prompts.js";
import { fireButton } from "./race.js";
import { can, clock, game } from "./state.js";

/** @import {HandView, YourView} from "vatra-api" */

let last = { hand: 0, cards: /** @type {string[]} */ ([]), received: "", wait: "" };

/** @param {HandView} hand */
export function dock(hand) {
  const { text, card, fire } = advice(hand);
  const yourMove = can("pass") || can("accept");
  const playing = game.you && !game.seats[game.you.seat].left;
  notice(hand, yourMove);
  return h(
    "section.dock",
    { "aria-label": t("Your place"), class: [yourMove && "your-move", fire && "fire-hinted"] },
    h("p.prompt", null, h("span", null, prompt(hand)), clock()),
    h("div.advice", null, refusal("move"), refusal("fire"), h("p", null, text)),
    game.you && ownCards(game.you, hand, card),
    playing ? fireButton() : h("p.faint", null, game.you ? t("You left this game.") : t("You are watching.")),
  );
}

/** @param {string} card */
export function pass(card) {
  move("move", "pass", { card }); // out of turn too: the server says why not
}

/**
 * Marks the card that has come, and chimes when the turn has.
 * @param {HandView} hand
 * @param {boolean} yourMove
 */
function notice(hand, yourMove) {
  const cards = game.you?.cards ?? [];
  const arrived = hand.number === last.hand && cards.find((card) => !last.cards.includes(card));
  const unchanged = hand.number === last.hand && String(cards) === String(last.cards);
  const wait = yourMove
    ? `${hand.number} ${hand.passes - Number(can("pass"))} ${hand.offer?.status === "refused"}`
    : "";
  if (wait && wait !== last.wait) play("turn");
  last = { hand: hand.number, cards, received: arrived || (unchanged ? last.received : ""), wait };
}

/**
 * @param {YourView} you
 * @param {HandView} hand
 * @param {string} [hinted]
 */
function ownCards(you, hand, hinted) {
  const buttons = you.cards.map((card, index) => {
    const traveling = card === hand.traveling_card?.card;
    const offered = card === you.offered && (hand.offer?.status === "refused" ? t("refused") : t("offered"));
    const note = offered || (traveling ? t("traveling") : card === last.received && t("new"));
    const props = {
      key: index, // by place, so that the keyboard's focus stays in the hand when a card leaves it
      class: [offered && "offered", card === last.received && "received", card === hinted && "hinted"],
      "aria-label": t("Pass the {card}", { card: cardName(card) }) + (note ? ` (${note})` : ""),
      "aria-disabled": !you.passable.includes(card),
      "aria-keyshortcuts": index + 1,
      "data-note": note || null,
      onclick: () => pass(card),
    };
    return h("button", props, cardPicture(card, { marked: traveling }));
  });
  return h("div.hand", { role: "group", "aria-label": t("Your cards") }, buttons);
}
