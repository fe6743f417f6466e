// What the table is waiting for, in a sentence.

import { fill, t } from "../lib/words.js";
import { can, game, isYou, who } from "./state.js";

/** @import {HandView} from "vatra-api" */

/** @param {HandView} hand */
export function prompt({ offer, turn, fire }) {
  if (game.phase === "paused")
    return fire
      ? t("The server had trouble, so nobody loses that race.")
      : t("Nobody called Fire, so the cards are dealt again.");
  if (fire) return can("slam") ? t("Slam the table!") : t("Waiting for the others to slam.");
  if (offer?.status === "pending")
    return isYou(offer.to)
      ? fill(t("{name} offers you a card, face down."), { name: who(offer.from) })
      : fill(t("{name} is deciding on an offer."), { name: who(offer.to) });
  if (offer)
    return isYou(turn)
      ? fill(t("{name} refused. Pass a different card."), { name: who(offer.to) })
      : fill(t("{name} must pass another card."), { name: who(turn) });
  return isYou(turn)
    ? t("Your turn. Tap a card to pass it.")
    : fill(t("{name} is choosing a card."), { name: who(turn) });
}
