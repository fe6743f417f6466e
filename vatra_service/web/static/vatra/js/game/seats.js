// The felt, with everyone round it.

import { cardName, cardPicture } from "../lib/cards.js";
import { h, render } from "../lib/dom.js";
import { counted, theirs } from "../lib/page.js";
import { game, isYou, secondsLeft } from "./state.js";

/** @import {GameEvent, Hand, Seat} from "../lib/types.js" */

/** @param {Hand} hand */
export function felt(hand) {
  const count = game.seats.length;
  const bottom = game.you?.seat ?? 0;
  const perSide = Math.floor((count - 1) / 2);
  const head = (count - 1) % 2;
  /** The grid area of the seat that is so many places to the viewer's left. */
  const area = (/** @type {number} */ places) => {
    if (places === 0) return `${head + perSide + 1} / 1 / auto / 4`;
    if (places <= perSide) return `${head + perSide + 1 - places} / 1`;
    return head && places === perSide + 1 ? "1 / 1 / auto / 4" : `${places - perSide} / 3`;
  };
  const seats = game.seats.map((_, places) => seat(game.seats[(bottom + places) % count], hand, area(places)));
  return h(
    "div.table",
    null,
    h("ol.seats", { role: "list", "aria-label": "Seats, in the order that cards move" }, seats),
    h("span.centre", { "--area": `${head + 1} / 2 / span ${perSide}`, "aria-hidden": true }, "↻"),
  );
}

/**
 * @param {Seat} sitter
 * @param {Hand} hand
 * @param {string} area
 */
function seat(sitter, hand, area) {
  const number = sitter.seat;
  const awaited = game.phase === "passing" && number === (hand.offer?.status === "pending" ? hand.offer.to : hand.turn);
  const fire = game.phase === "reacting" ? hand.fire : null;
  const slammed = fire?.slammed.includes(number);
  const marks = [
    awaited && `${Math.ceil(secondsLeft())} s`,
    hand.offer?.from === number && (hand.offer.status === "pending" ? "offers" : "refused"),
    fire?.seat === number && "Fire!",
    slammed && "slammed",
    hand.traveling_card?.dealt_to === number &&
      `dealt ${hand.traveling_card.card === "JOKER" ? "joker" : cardName(hand.traveling_card.card).replace(" of clubs", "♣")}`,
    sitter.losses > 0 && counted(sitter.losses, "loss", "losses"),
    sitter.left ? "left" : sitter.autopilot && "autopilot",
  ];
  const backs = Array.from({ length: sitter.card_count }, () => cardPicture(null));
  return h(
    "li.seat",
    {
      key: number,
      id: `seat-${number}`,
      class: [awaited && "awaited", fire?.seat === number && "caller", slammed && "slammed"],
      "aria-current": awaited || null,
      "--area": area,
    },
    h("span.name", null, theirs(sitter.display_name), isYou(number) && " (you)"),
    h(
      "span.details",
      null,
      h("span.backs", { role: "img", "aria-label": counted(sitter.card_count, "card") }, backs),
      marks.map((mark) => mark && h("span.mark", null, mark)),
    ),
    awaited && h("span.fuse", { "--left": secondsLeft() / game.options.turn_seconds }),
  );
}

/**
 * Shows a card crossing the table.
 * @param {GameEvent} passed
 */
export function flyCard(passed) {
  const ends = [passed.from, passed.to].map((number) =>
    document.getElementById(`seat-${number}`)?.getBoundingClientRect(),
  );
  if (!ends[0] || !ends[1] || document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const flying = Object.assign(document.createElement("div"), { className: "flying", ariaHidden: "true" });
  render(flying, cardPicture(passed.card));
  document.body.append(flying);
  const [from, to] = /** @type {DOMRect[]} */ (ends).map(
    (box) => `calc(${box.x + box.width / 2}px - 50%) calc(${box.y + box.height / 2}px - 50%)`,
  );
  const frames = [
    { translate: from, rotate: "-12deg" },
    { translate: to, opacity: 1, offset: 0.8 },
    { translate: to, rotate: "8deg", opacity: 0 },
  ];
  flying.animate(frames, { duration: 550, easing: "ease-out" }).onfinish = () => flying.remove();
}
