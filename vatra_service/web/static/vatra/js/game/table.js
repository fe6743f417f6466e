// A hand in play: the felt, and the player's own place at it.

import { cardPicture } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { heading } from "../lib/page.js";
import { soundSwitch } from "../lib/sounds.js";
import { t, tn } from "../lib/words.js";
import { dock } from "./dock.js";
import { emoteMenu } from "./emotes.js";
import { felt } from "./felt.js";
import { hintsSwitch } from "./hints.js";
import { leave, move, pass } from "./moves.js";
import { noticeDrumming, pressFire } from "./pressing.js";
import { fireOverlay } from "./race.js";
import { can, inPlay } from "./selectors.js";
import { store } from "./store.js";

/** @import {GameView, HandView} from "vatra-api" */
/** @import {State} from "./state.js" */

/**
 * @param {State} state
 * @param {HandView} hand
 */
export function table(state, hand) {
  const { game } = state;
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
      handHeading(game, hand),
      hintsSwitch(game),
      emoteMenu(state),
      soundSwitch(),
      can(game, "leave") && h("button.quiet", { key: "leave", onclick: () => leave("move") }, t("Leave")),
    ),
    felt(state, hand, offerAnswers(game) || resumeOffer(game, "move")),
    dock(state, hand),
    fireOverlay(state),
  );
}

/**
 * @param {GameView} game
 * @param {HandView} hand
 */
export function handHeading({ options }, { number }) {
  const target = options.losses_to_end;
  const goal = target > 1 && h("small.faint", null, " ", tn("to {count} loss", "to {count} losses", target));
  return heading(t("Hand {number}", { number }), goal);
}

/** @param {GameView} game */
function offerAnswers(game) {
  const answers = [
    h("button.primary", { "aria-keyshortcuts": "A", onclick: () => move("move", { move: "accept" }) }, t("Accept")),
    h("button", { "aria-keyshortcuts": "R", onclick: () => move("move", { move: "refuse" }) }, t("Refuse")),
  ];
  return can(game, "accept") && h("div.offer", null, cardPicture(null), answers);
}

/**
 * @param {GameView} game
 * @param {string} place
 */
export function resumeOffer(game, place) {
  const resume = h("button", { onclick: () => move(place, { move: "resume" }) }, t("Take my seat back"));
  return can(game, "resume") && h("div.resume", null, h("p", null, t("Autopilot is on. It never slams.")), resume);
}

export function listenAtTheTable() {
  addEventListener("pointerdown", noticeDrumming);
  addEventListener("keydown", (event) => [" ", "Enter"].includes(event.key) && !event.repeat && noticeDrumming(event));
  addEventListener("keydown", shortcut);
}

/**
 * F is Fire, 1 to 5 pass a card, and A and R answer an offer.
 * @param {KeyboardEvent} event
 */
function shortcut(event) {
  const { game } = store.state;
  const modified = event.repeat || event.ctrlKey || event.metaKey || event.altKey;
  if (!document.getElementById("table") || !game.you || !inPlay(game) || modified) return;
  // Where the layout has no such letter or digit, the key in its usual place stands in.
  const key = (/^[a-z\d]$/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "")).toLowerCase();
  const card = game.you.cards[Number(key) - 1];
  if (key === "f") pressFire(event);
  else if (key === "a" && can(game, "accept")) move("move", { move: "accept" });
  else if (key === "r" && can(game, "refuse")) move("move", { move: "refuse" });
  else if (card) pass(card);
}
