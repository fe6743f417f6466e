// Checks, here in the browser, that the deck was fixed before the card was named.

import { game } from "../game/state.js";
import { FULL_DECK } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { sha256 } from "../lib/sha256.js";
import { recall, rememberHere } from "../lib/storage.js";
import { t } from "../lib/words.js";

/** @import {PunishmentView} from "vatra-api" */

const WITNESSED = "vatra.commitment";

/** The first word on this deck that this tab heard. A server that changed its deck could change its later word too. */
export function witnessDeck() {
  const { commitment, named } = game.punishment ?? {};
  if (commitment && !named && recall(WITNESSED)?.game !== game.id)
    rememberHere(WITNESSED, { game: game.id, commitment });
  return /** @type {string | undefined} */ (
    recall(WITNESSED)?.game === game.id ? recall(WITNESSED).commitment : undefined
  );
}

export function commitmentCheck() {
  const { punishment } = game;
  if (!punishment) return null;
  const passed = witnessDeck()
    ? t("Checked: this is the deck that was sealed before the card was named.")
    : t("Checked: the deck matches its fingerprint.");
  return [
    !punishment.deck && h("p.faint", null, t("The deck is sealed. This page will check it when the named card shows.")),
    punishment.deck && isFair(punishment) && h("p.good", null, "✓ ", passed),
    h("p.faint", null, t("The deck's fingerprint"), h("span.hash", { translate: "no" }, fingerprint(punishment))),
  ];
}

/** Never folded away. */
export function fraudWarning() {
  const cheated = game.punishment?.deck && !isFair(game.punishment);
  return cheated && h("p.refusal", null, "✗ ", t("This is not the deck that was sealed. Tell the server's staff."));
}

/** @param {PunishmentView} punishment */
function fingerprint({ commitment }) {
  return witnessDeck() ?? commitment;
}

/** @param {PunishmentView} punishment */
function isFair(punishment) {
  const { salt, deck, revealed } = punishment;
  return (
    deck?.length === FULL_DECK.length &&
    sha256(`${salt}:${deck.join(",")}`) === fingerprint(punishment) &&
    FULL_DECK.every((card) => deck.includes(card)) &&
    revealed.every((card, index) => card === deck[index])
  );
}
