import { cardName, cardPicture, cardRow, penaltyList, RANKS, rankName, SUITS, suitSign } from "../lib/cards.js";
import { h, submitting } from "../lib/dom.js";
import { counted, refusal } from "../lib/page.js";
import { commitmentCheck } from "./commitment.js";
import { afterwards } from "./ending.js";
import { lastResult } from "./results.js";
import { can, game, isYou, leave, move, secondsLeft, who } from "./state.js";
import { resumeOffer } from "./table.js";

/** @import {Punishment} from "../lib/types.js" */

/** @param {Punishment} punishment */
export function punishmentPage(punishment) {
  const { loser, named, revealed } = punishment;
  const turned = revealed.at(-1);
  const spot = (/** @type {string} */ caption, /** @type {import("../lib/dom.js").Child} */ card) =>
    h(
      "figure",
      { class: caption === "Turned" && "turned" },
      card || h("span.card.gap"),
      h("figcaption", null, caption),
    );
  const draw = h(
    "section.panel.stack",
    { key: "draw" },
    h(
      "div.draw",
      null,
      spot("Named", named && cardPicture(named)),
      spot("Deck", cardPicture(null)),
      spot("Turned", turned && cardPicture(turned, { marked: turned === named })),
    ),
    resumeOffer("draw"),
    h(
      "p.prompt",
      null,
      prompt(punishment),
      game.deadline && h("span.clock.faint", { role: "timer" }, `${Math.ceil(secondsLeft())} s`),
    ),
    controls(),
    refusal("draw"),
    penaltyList(game.terms.penalties, punishment.tally),
    revealed.length > 0 && h("div", { "--card": "1.7rem" }, cardRow(revealed)),
    commitmentCheck(punishment),
  );
  return [
    h("h1", { tabindex: -1 }, isYou(loser) ? "You lose" : [who(loser), " loses"]),
    h(
      "div.columns",
      null,
      draw,
      h(
        "div.stack",
        { class: !named && !isYou(loser) && "times-first" },
        afterwards(),
        lastResult(),
        can("leave") && h("button.quiet", { onclick: () => leave("draw") }, "Leave"),
      ),
    ),
  ];
}

/** @param {Punishment} punishment */
function prompt({ winner, loser, named, tally, status }) {
  if (!named)
    return isYou(loser) ? "Name a card. The sooner it shows, the less you suffer." : [who(loser), " is naming a card."];
  if (status === "drawing")
    return [isYou(winner) ? "Turn" : [who(winner), " turns"], ` the deck until the ${cardName(named)} shows.`];
  const total = Object.values(tally).reduce((sum, count) => sum + count);
  if (total === 0) return "The very first card! No penalties at all.";
  const penalties = counted(total, "penalty", "penalties");
  return status === "owed" ? [who(loser), " owes ", who(winner), ` ${penalties}.`] : `${penalties}, ${status}.`;
}

function controls() {
  if (can("name")) return cardPicker();
  const button = (
    /** @type {string} */ selector,
    /** @type {string} */ text,
    /** @type {string} */ route,
    /** @type {object} */ body,
  ) => h(selector, { key: text, onclick: () => move("draw", `punishment/${route}`, body) }, text);
  return h(
    "div.row",
    null,
    can("reveal") && [
      button("button.primary.grow", "Turn a card", "reveal", {}),
      button("button.grow", "Turn them all", "reveal", { all: true }),
    ],
    can("settle") && [
      button("button.primary.grow", "Mark as served", "settle", { status: "served" }),
      button("button.grow", "Forgive", "settle", { status: "forgiven" }),
    ],
  );
}

function cardPicker() {
  const choice = (/** @type {string} */ name, /** @type {string} */ value, /** @type {string} */ label) =>
    h("input", { type: "radio", name, value, required: true, "aria-label": label });
  const ranks = RANKS.map((rank) => h("label", null, choice("rank", rank, rankName(rank)), rank));
  const suits = Object.entries(SUITS).map(([letter, suit]) =>
    h("label", null, choice("suit", letter, suit), suitSign(suit)),
  );
  return h(
    "form.stack",
    { onsubmit: submitting(({ rank, suit }) => move("draw", "punishment/name", { card: rank + suit })) },
    h("fieldset.picker.ranks", { "aria-label": "Rank" }, ranks),
    h("fieldset.picker", { "aria-label": "Suit" }, suits),
    h("button.primary", null, "Name this card"),
  );
}
