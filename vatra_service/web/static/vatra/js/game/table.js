// A hand in play: the felt above, and the player's own cards and buttons below.

import { cardName, cardPicture } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { counted, refusal } from "../lib/page.js";
import { muteButton } from "./alarm.js";
import { blaze, fireButton, pressFire } from "./race.js";
import { lastResult } from "./results.js";
import { felt } from "./seats.js";
import { can, game, isYou, leave, move, secondsLeft, who } from "./state.js";

/** @import {Hand, You} from "../lib/types.js" */

const IN_PLAY = ["passing", "reacting", "paused"];

/** @param {Hand} hand */
export function table(hand) {
  const target = game.options.losses_to_end;
  const playing = game.you && !game.seats[game.you.seat].left;
  return [
    h(
      "div.toolbar",
      null,
      h(
        "h1",
        { tabindex: -1 },
        `Hand ${hand.number}`,
        target > 1 && h("span.faint", null, ` · to ${counted(target, "loss", "losses")}`),
      ),
      muteButton(),
      can("leave") && h("button.quiet", { key: "leave", onclick: () => leave("move") }, "Leave"),
    ),
    game.phase === "paused" && wasLost(hand) && lastResult(),
    felt(hand),
    blaze(),
    h(
      "section.dock",
      { "aria-label": "Your place" },
      refusal("move"),
      refusal("fire"),
      refusal("slam"),
      resumeOffer("move"),
      h("p.prompt", null, prompt(hand), h("span.clock.faint", { role: "timer" }, `${Math.ceil(secondsLeft())} s`)),
      can("accept") &&
        h(
          "div.row",
          null,
          h("button.primary.grow", { "aria-keyshortcuts": "A", onclick: () => move("move", "accept") }, "Accept"),
          h("button.grow", { "aria-keyshortcuts": "R", onclick: () => move("move", "refuse") }, "Refuse"),
        ),
      game.you && game.phase !== "paused" && ownCards(game.you, hand),
      playing ? fireButton() : h("p.faint", null, game.you ? "You left this game." : "You are watching."),
    ),
  ];
}

/** @param {string} place */
export function resumeOffer(place) {
  if (!can("resume")) return null;
  const resume = h("button", { onclick: () => move(place, "resume") }, "Take my seat back");
  return h("div.notice.row", null, h("span.grow", null, "Autopilot is playing for you, and it never slams."), resume);
}

/**
 * F is Fire, 1 to 5 pass a card, and A and R answer an offer.
 * @param {KeyboardEvent} event
 */
export function shortcut(event) {
  if (!game?.you || !IN_PLAY.includes(game.phase) || event.repeat || event.ctrlKey || event.metaKey || event.altKey)
    return;
  // Where the layout has no such letter or digit, the key in its usual place stands in.
  const key = (/^[a-z\d]$/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "")).toLowerCase();
  const card = game.you.cards[Number(key) - 1];
  if (key === "f") pressFire(event);
  else if (key === "a" && can("accept")) move("move", "accept");
  else if (key === "r" && can("refuse")) move("move", "refuse");
  else if (card) pass(card);
}

/** @param {Hand} hand */
function wasLost(hand) {
  return game.results.at(-1)?.hand === hand.number;
}

/** @param {Hand} hand */
function prompt(hand) {
  const { offer, turn, fire } = hand;
  if (game.phase === "paused") {
    if (wasLost(hand)) return "The next hand is coming.";
    return fire ? "The server had trouble, so nobody loses that race." : "Nobody called Fire, so that hand is void.";
  }
  if (fire) return can("slam") ? "Slam the table!" : "Waiting for the others to slam.";
  if (offer?.status === "pending") {
    return isYou(offer.to)
      ? [who(offer.from), " offers you a card, face down."]
      : [who(offer.to), " is deciding on an offer."];
  }
  if (offer)
    return [who(offer.to), " refused. ", isYou(turn) ? "Pass a different card." : [who(turn), " must pass another."]];
  return isYou(turn) ? "Your turn. Tap a card to pass it." : [who(turn), " is choosing a card."];
}

/**
 * @param {You} you
 * @param {Hand} hand
 */
function ownCards(you, hand) {
  const buttons = you.cards.map((card, index) => {
    const traveling = card === hand.traveling_card?.card;
    const note =
      card === you.offered ? (hand.offer?.status === "refused" ? "refused" : "offered") : traveling && "traveling";
    const props = {
      key: index, // by place, so that the keyboard's focus stays in the hand when a card leaves it
      class: card === you.offered && "offered",
      "aria-label": `Pass the ${cardName(card)}${note ? ` (${note})` : ""}`,
      "aria-disabled": !you.passable.includes(card),
      "aria-keyshortcuts": index + 1,
      onclick: () => pass(card),
    };
    return h("button", props, cardPicture(card, { marked: traveling }), note && h("span.note", null, note));
  });
  return h("div.hand", { role: "group", "aria-label": "Your cards" }, buttons);
}

/** @param {string} card */
function pass(card) {
  move("move", "pass", { card }); // out of turn too: the server says why not
}
