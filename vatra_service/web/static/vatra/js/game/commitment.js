// Checks, here in the browser, that the deck was fixed before the card was named.

import { RANKS, SUITS } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { sha256 } from "../lib/sha256.js";

/** @import {Punishment} from "../lib/types.js" */

const FULL_DECK = RANKS.flatMap((rank) => Object.keys(SUITS).map((suit) => rank + suit));

let firstCommitment = "";

/** @param {Punishment} punishment */
export function commitmentCheck({ commitment, salt, deck, revealed }) {
  firstCommitment ||= commitment; // a server that changed its deck could change its later word as well
  const details = h(
    "details",
    null,
    h("summary.faint", null, "The deck's fingerprint"),
    h("p.hash", null, firstCommitment),
  );
  if (!deck)
    return [h("p.faint", null, "The deck is sealed. This page will check it when the named card shows."), details];
  const fair =
    sha256(`${salt}:${deck.join(",")}`) === firstCommitment &&
    deck.length === FULL_DECK.length &&
    FULL_DECK.every((card) => deck.includes(card)) &&
    revealed.every((card, index) => card === deck[index]);
  const verdict = fair
    ? h("p.good", null, "✓ Checked: this is the deck that was sealed before the card was named.")
    : h("p.refusal", null, "✗ This is not the deck that was sealed. Tell the server's staff.");
  return [verdict, details];
}
