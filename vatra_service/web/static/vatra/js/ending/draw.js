// The loser names a card, and the winner turns the deck until it shows.

import { clock } from "../game/clocks.js";
import { emoteRow } from "../game/emotes.js";
import { leave, move } from "../game/moves.js";
import { can, isYou, who } from "../game/selectors.js";
import { resumeOffer } from "../game/table.js";
import { cardPicture, FULL_DECK, penaltyList, suitOf, suitSign } from "../lib/cards.js";
import { h, theirs } from "../lib/dom.js";
import { colourOf, face } from "../lib/faces.js";
import { heading, refusal } from "../lib/page.js";
import { fill, t } from "../lib/words.js";
import { drawnHand } from "./drawn_hand.js";
import { cardsBehind, turnedCards } from "./pace.js";
import { cardPicker } from "./picker.js";
import { skip } from "./telling.js";

/** @import {GameView, PunishmentView, Reveal, Suit} from "vatra-api" */
/** @import {State} from "../game/state.js" */
/** @import {Child} from "../lib/dom.js" */

/**
 * @param {State} state
 * @param {PunishmentView} punishment
 */
export function drawScene(state, punishment) {
  const { game } = state;
  const { loser, named } = punishment;
  const turned = turnedCards(state);
  const penalties = turned.filter((card) => card !== named);
  const drawn = (/** @type {Suit} */ suit) => penalties.filter((card) => suitOf(card) === suit).length;
  const counts = {
    spades: drawn("spades"),
    hearts: drawn("hearts"),
    diamonds: drawn("diamonds"),
    clubs: drawn("clubs"),
  };
  const title = isYou(game, loser) ? t("You lose") : fill(t("{name} loses"), { name: who(game, loser) });
  return h(
    "div.scene.draw-scene",
    null,
    h("header.call", null, face(game.seats, loser, "sorry"), heading(title), clock(state)),
    can(game, "name") ? cardPicker() : stage(game, punishment, turned),
    h(
      "div.stack",
      null,
      turnButtons(state, punishment),
      refusal("draw"),
      resumeOffer(game, "draw"),
      emoteRow(state),
      h("div.panel.tally", null, penaltyList(game.terms.penalties, named ? counts : undefined)),
      can(game, "leave") && h("button.quiet.aside", { onclick: () => leave("draw") }, t("Leave")),
    ),
  );
}

/**
 * @param {GameView} game
 * @param {PunishmentView} punishment
 * @param {string[]} turned
 */
function stage(game, punishment, turned) {
  const { named, loser } = punishment;
  const top = turned.at(-1);
  const found = Boolean(named) && top === named;
  const spot = (/** @type {string} */ selector, /** @type {Child} */ card, /** @type {string} */ caption) =>
    h(selector, null, card || h("span.card.gap"), h("figcaption", null, caption));
  const odds = t("1 in {count}", { count: FULL_DECK.length - turned.length });
  return h(
    "div.draw",
    { class: [found && "found", game.terms.on_screen && "on-screen"] },
    spot("figure.named", named && cardPicture(named, { marked: found }), t("Named")),
    spot("figure.deck", cardPicture(null), named && !found ? odds : t("Deck")),
    spot("figure.turned", top && cardPicture(top, { marked: found }), t("Turned")),
    game.terms.on_screen && drawnHand(colourOf(game.seats, loser), top, found),
    h("p.callout", { key: top }, callout(game, punishment, top)),
  );
}

/**
 * @param {GameView} game
 * @param {PunishmentView} punishment
 * @param {string | undefined} top
 */
function callout(game, { winner, loser, named }, top) {
  if (!named) return h("span", null, fill(t("{name} is naming a card…"), { name: who(game, loser) }));
  if (top === named) return h("strong", null, t("There it is!"));
  if (top) return [suitSign(suitOf(top)), h("span", null, theirs(game.terms.penalties[suitOf(top)]))];
  const yours = t("Turn the deck until the named card shows. Each card before it is a penalty.");
  const theirTurn = t("{name} turns the deck until the named card shows. Each card before it is a penalty.");
  return h("span", null, isYou(game, winner) ? yours : fill(theirTurn, { name: who(game, winner) }));
}

/**
 * The winner's button stays, and does nothing, while the last cards are shown.
 * @param {State} state
 * @param {PunishmentView} punishment
 */
function turnButtons(state, { winner, named }) {
  const { game } = state;
  if (!named || !game.you) return null;
  const [won, possible] = [isYou(game, winner), can(game, "reveal")];
  const turning = (/** @type {Reveal} */ body) => ({
    "aria-disabled": !possible,
    onclick: () => possible && move("draw", { move: "reveal", body }),
  });
  const skipping =
    !possible && cardsBehind(state) > 2 && h("button.grow", { key: "skip", onclick: skip }, t("Skip to the end"));
  return h(
    "div.row.turning",
    null,
    won && h("button.primary.large.grow", turning({}), t("Turn a card")),
    skipping || (won && h("button.grow", turning({ all: true }), t("Turn them all"))),
  );
}
