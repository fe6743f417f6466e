// The loser names a card, and the winner turns the deck until it shows.

import { leave, move } from "../game/moves.js";
import { can, clock, faceOf, game, isYou, who } from "../game/state.js";
import { resumeOffer } from "../game/table.js";
import { cardPicture, FULL_DECK, penaltyList, suitOf, suitSign } from "../lib/cards.js";
import { h, theirs } from "../lib/dom.js";
import { heading, refusal } from "../lib/page.js";
import { fill, t } from "../lib/words.js";
import { cardsBehind, skip, turnedCards } from "./pace.js";
import { cardPicker } from "./picker.js";

/** @import {PunishmentView, Suit} from "vatra-api" */
/** @import {Child} from "../lib/dom.js" */

/** @param {PunishmentView} punishment */
export function drawScene(punishment) {
  const { loser, named } = punishment;
  const turned = turnedCards();
  const penalties = turned.filter((card) => card !== named);
  const drawn = (/** @type {Suit} */ suit) => penalties.filter((card) => suitOf(card) === suit).length;
  const tally = {
    spades: drawn("spades"),
    hearts: drawn("hearts"),
    diamonds: drawn("diamonds"),
    clubs: drawn("clubs"),
  };
  const title = isYou(loser) ? t("You lose") : fill(t("{name} loses"), { name: who(loser) });
  return h(
    "div.scene.draw-scene",
    null,
    h("header.call", null, faceOf(loser, "sorry"), heading(title), clock()),
    can("name") ? cardPicker() : stage(punishment, turned),
    h(
      "div.stack",
      null,
      turnButtons(punishment),
      refusal("draw"),
      resumeOffer("draw"),
      h("div.panel.tally", null, penaltyList(game.terms.penalties, named ? tally : undefined)),
      can("leave") && h("button.quiet.aside", { onclick: () => leave("draw") }, t("Leave")),
    ),
  );
}

/**
 * @param {PunishmentView} punishment
 * @param {string[]} turned
 */
function stage(punishment, turned) {
  const { named } = punishment;
  const top = turned.at(-1);
  const found = Boolean(named) && top === named;
  const spot = (/** @type {string} */ selector, /** @type {Child} */ card, /** @type {string} */ caption) =>
    h(selector, null, card || h("span.card.gap"), h("figcaption", null, caption));
  const odds = t("1 in {count}", { count: FULL_DECK.length - turned.length });
  return h(
    "div.draw",
    { class: found && "found" },
    spot("figure.named", named && cardPicture(named, { marked: found }), t("Named")),
    spot("figure.deck", cardPicture(null), named && !found ? odds : t("Deck")),
    spot("figure.turned", top && cardPicture(top, { marked: found }), t("Turned")),
    h("p.callout", { key: top }, callout(punishment, top)),
  );
}

/**
 * @param {PunishmentView} punishment
 * @param {string | undefined} top
 */
function callout({ winner, loser, named }, top) {
  if (!named) return h("span", null, fill(t("{name} is naming a card…"), { name: who(loser) }));
  if (top === named) return h("strong", null, t("There it is!"));
  if (top) return [suitSign(suitOf(top)), h("span", null, theirs(game.terms.penalties[suitOf(top)]))];
  const yours = t("Turn the deck until the named card shows. Each card before it is a penalty.");
  const theirTurn = t("{name} turns the deck until the named card shows. Each card before it is a penalty.");
  return h("span", null, isYou(winner) ? yours : fill(theirTurn, { name: who(winner) }));
}

/**
 * The winner's button stays, and does nothing, while the last cards are shown.
 * @param {PunishmentView} punishment
 */
function turnButtons({ winner, named }) {
  if (!named || !game.you) return null;
  const turning = (/** @type {object} */ body) => ({
    "aria-disabled": !can("reveal"),
    onclick: () => can("reveal") && move("draw", "punishment/reveal", body),
  });
  const skipping =
    !can("reveal") && cardsBehind() > 2 && h("button.grow", { key: "skip", onclick: skip }, t("Skip to the end"));
  return h(
    "div.row.turning",
    null,
    isYou(winner) && h("button.primary.large.grow", turning({}), t("Turn a card")),
    skipping || (isYou(winner) && h("button.grow", turning({ all: true }), t("Turn them all"))),
  );
}
