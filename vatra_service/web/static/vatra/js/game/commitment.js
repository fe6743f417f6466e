// Checks, here in the browser, that the deck was fixed before the card was named.

import { FULL_DECK } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { sha256 } from "../lib/sha256.js";
import { game } from "./state.js";

/** @import {Punishment} from "../lib/types.js" */

/** The first word on this deck that this tab heard. A server that changed its deck could change its later word too. */
function firstHeard(/** @type {Punishment} */ { commitment, named }) {
  const key = `vatra.commitment.${game.id}`;
  if (!named && !sessionStorage.getItem(key)) sessionStorage.setItem(key, commitment);
  return sessionStorage.getItem(key);
}

/** @param {Punishment} punishment */
export function commitmentCheck(punishment) {
  const { salt, deck, revealed } = punishment;
  const witnessed = firstHeard(punishment);
  const commitment = witnessed ?? punishment.commitment;
  const details = h("details", null, h("summary.faint", null, "The deck's fingerprint"), h("p.hash", null, commitment));
  if (!deck)
    return [h("p.faint", null, "The deck is sealed. This page will check it when the named card shows."), details];
  const fair =
    sha256(`${salt}:${deck.join(",")}`) === commitment &&
    deck.length === FULL_DECK.length &&
    FULL_DECK.every((card) => deck.includes(card)) &&
    revealed.every((card, index) => card === deck[index]);
  const verdict = fair
    ? h(
        "p.good",
        null,
        witnessed
          ? "✓ Checked: this is the deck that was sealed before the card was named."
          : "✓ Checked: the deck matches its fingerprint.",
      )
    : h("p.refusal", null, "✗ This is not the deck that was sealed. Tell the server's staff.");
  return [verdict, details];
}
