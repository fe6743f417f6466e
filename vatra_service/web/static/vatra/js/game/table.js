// A hand in play: the felt, and the player's own place at it.

import { cardPicture } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { heading } from "../lib/page.js";
import { soundSwitch } from "../lib/sounds.js";
import { t, tn } from "../lib/words.js";
import { dock, pass } from "./dock.js";
import { felt } from "./felt.js";
import { hintsSwitch } from "./hints.js";
import { leave, move } from "./moves.js";
import { fireOverlay, pressFire } from "./race.js";
import { can, game, inPlay } from "./state.js";

/** @import {HandView} from "vatra-api" */

/** @param {HandView} hand */
export function table(hand) {
  const home = h("img", {
    src: new URL("../../flame.svg", import.meta.url).href,
    alt: t("Home"),
    width: 26,
    height: 26,
  });
  return h(
    "div.play",
    null,
    h(
      "div.toolbar",
      null,
      h("a", { href: "/" }, home),
      handHeading(hand),
      hintsSwitch(),
      soundSwitch(),
      can("leave") && h("button.quiet", { key: "leave", onclick: () => leave("move") }, t("Leave")),
    ),
    felt(hand, offerAnswers() || resumeOffer("move")),
    dock(hand),
    fireOverlay(),
  );
}

/** @param {HandView} hand */
export function handHeading({ number }) {
  const target = game.options.losses_to_end;
  const goal = target > 1 && h("small.faint", null, " ", tn("to {count} loss", "to {count} losses", target));
  return heading(t("Hand {number}", { number }), goal);
}

function offerAnswers() {
  const answers = [
    h("button.primary", { "aria-keyshortcuts": "A", onclick: () => move("move", "accept") }, t("Accept")),
    h("button", { "aria-keyshortcuts": "R", onclick: () => move("move", "refuse") }, t("Refuse")),
  ];
  return can("accept") && h("div.offer", null, cardPicture(null), answers);
}

/** @param {string} place */
export function resumeOffer(place) {
  const resume = h("button", { onclick: () => move(place, "resume") }, t("Take my seat back"));
  return can("resume") && h("div.resume", null, h("p", null, t("Autopilot is on. It never slams.")), resume);
}

/**
 * F is Fire, 1 to 5 pass a card, and A and R answer an offer.
 * @param {KeyboardEvent} event
 */
export function shortcut(event) {
  const modified = event.repeat || event.ctrlKey || event.metaKey || event.altKey;
  if (!document.getElementById("table") || !game.you || !inPlay() || modified) return;
  // Where the layout has no such letter or digit, the key in its usual place stands in.
  const key = (/^[a-z\d]$/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "")).toLowerCase();
  const card = game.you.cards[Number(key) - 1];
  if (key === "f") pressFire(event);
  else if (key === "a" && can("accept")) move("move", "accept");
  else if (key === "r" && can("refuse")) move("move", "refuse");
  else if (card) pass(card);
}
