import { move } from "../game/moves.js";
import { RANKS, rankName, SUITS, suitName, suitSign } from "../lib/cards.js";
import { h, submitting } from "../lib/dom.js";
import { t } from "../lib/words.js";

export function cardPicker() {
  const choice = (/** @type {string} */ name, /** @type {string} */ value, /** @type {string} */ label) =>
    h("input", { type: "radio", name, value, required: true, "aria-label": label });
  const ranks = RANKS.map((rank) =>
    h("label", null, choice("rank", rank, rankName(rank)), h("span", { translate: "no" }, rank)),
  );
  const suits = Object.entries(SUITS).map(([letter, suit]) =>
    h("label", null, choice("suit", letter, suitName(suit)), suitSign(suit)),
  );
  return h(
    "form.panel.stack.naming",
    { onsubmit: submitting(({ rank, suit }) => move("draw", { move: "name", body: { card: rank + suit } })) },
    h("p", null, h("strong", null, t("Name a card.")), " ", t("The sooner it shows, the less you suffer.")),
    h("fieldset.picker.ranks", { "aria-label": t("The card's rank") }, ranks),
    h("fieldset.picker", { "aria-label": t("The card's suit") }, suits),
    h("button.primary", null, t("Name this card")),
  );
}
