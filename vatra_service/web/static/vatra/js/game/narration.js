// The game in words, for a screen reader.

import { cardName } from "../lib/cards.js";
import { announce } from "../lib/page.js";
import { t } from "../lib/words.js";
import { can, game, isYou, nameOf } from "./state.js";

/** @import {CardPassedEvent, Update} from "vatra-api" */
/** @typedef {Update["events"][number]} GameEvent */

const holding = () => t("You hold {cards}.", { cards: game.you?.cards.map(cardName).join(", ") ?? "" });

/** @param {GameEvent[]} events */
export function narrate(events) {
  if (game.phase === "reacting") return; // nothing may talk over the call of Fire
  const lines = [...events.map(line), events.length > 0 && can("pass") && [t("Your turn."), holding()]];
  const text = lines.flat().filter(Boolean).join(" ");
  if (text) announce(text);
}

/** @param {GameEvent} event */
function line(event) {
  switch (event.type) {
    case "player_joined":
      return t("{name} joined.", { name: nameOf(event.seat) });
    case "player_left":
      return t("A player left.");
    case "terms_changed":
      return can("agree") && t("The host changed the terms. Read them and agree again.");
    case "terms_agreed":
      return t("{name} agreed.", { name: nameOf(event.seat) });
    case "hand_dealt":
      return [
        `${t("Hand {number}", { number: event.hand })}.`,
        event.cards && !can("pass") && holding(),
        event.traveling_card && t("{name} holds the traveling card.", { name: nameOf(event.traveling_card.dealt_to) }),
      ];
    case "card_offered":
      return (
        isYou(event.to) &&
        t("{name} offers you a card. Press A to accept or R to refuse.", { name: nameOf(event.from) })
      );
    case "offer_refused":
      return t("{name} refused.", { name: nameOf(event.to) });
    case "card_passed":
      return passLine(event);
    case "hand_voided":
      return event.reason === "outage"
        ? t("The server had trouble, so nobody loses that race.")
        : t("Nobody called Fire, so the cards are dealt again.");
    case "autopilot_changed":
      return event.on
        ? t("{name} is on autopilot.", { name: nameOf(event.seat) })
        : t("{name} is back.", { name: nameOf(event.seat) });
    case "punishment_started":
      return can("name") && t("Name a card.");
    case "card_named":
      return t("The named card is the {card}.", { card: cardName(event.card) });
    case "punishment_settled":
      return game.punishment?.revealed.length !== 1 && event.status === "forgiven" && t("All is forgiven.");
    case "rematch_created":
      return t("A rematch is open.");
    default:
      return false;
  }
}

/** @param {CardPassedEvent} event */
function passLine({ from, to, card }) {
  if (!card) return t("{name} passed a card.", { name: nameOf(from) });
  return isYou(to)
    ? t("{name} passed the {card} to you.", { name: nameOf(from), card: cardName(card) })
    : t("You passed the {card}.", { card: cardName(card) });
}
