// The host's choice of penalties.

import { get } from "../lib/api.js";
import { SUITS, suitName } from "../lib/cards.js";
import { h, submitting, theirs } from "../lib/dom.js";
import { attempt, explain, redraw, refusal } from "../lib/page.js";
import { fill, t } from "../lib/words.js";
import { arrange } from "./moves.js";
import { game } from "./state.js";

/** @import {Plan} from "vatra-api" */

const offer = { asked: false, known: false, plans: /** @type {Plan[]} */ ([]), custom: false };
let writing = false;

export function termsChooser() {
  if (!offer.asked) {
    offer.asked = true;
    queueMicrotask(() => attempt("plans", loadOffer));
  }
  const choice = (/** @type {Plan} */ { slug, name, contact }) =>
    h(
      "button.quiet",
      { "aria-pressed": slug === game.terms.plan, onclick: () => arrange("terms", "PATCH", "", { plan: slug }) },
      h("span", null, contact ? fill(t("{plan} (contact)"), { plan: theirs(name) }) : theirs(name)),
    );
  const toggleWriting = () => {
    writing = !writing;
    redraw();
  };
  const own = h("button.quiet", { key: "own", "aria-expanded": writing, onclick: toggleWriting }, t("Write your own"));
  const allowed = game.terms.plan ? offer.plans.some(({ slug }) => slug === game.terms.plan) : offer.custom;
  return [
    offer.known && !allowed && h("p.notice", null, t("This server no longer allows those penalties. Choose others.")),
    h(
      "div.row",
      { role: "group", "aria-label": t("Choose the penalties") },
      offer.plans.map(choice),
      offer.custom && own,
    ),
    writing && ownPenalties(),
    refusal("plans"),
  ];
}

/** After a start was refused, as the club may have changed what it allows. */
export function renewOffer() {
  if (game.phase === "lobby") loadOffer().then(redraw, explain);
}

async function loadOffer() {
  const [server, plans] = await Promise.all([get("/server"), get("/punishment-plans?limit=100")]);
  Object.assign(offer, { known: true, plans: plans.results, custom: server.custom_penalties });
}

function ownPenalties() {
  const save = submitting(async (penalties) => {
    const before = game.terms.revision;
    await arrange("terms", "PATCH", "", { penalties });
    writing = game.terms.revision === before;
    redraw();
  });
  const fields = Object.values(SUITS).map((suit) =>
    h(
      "label",
      null,
      t("For {suit}", { suit: suitName(suit) }),
      h("input", { name: suit, value: game.terms.penalties[suit], required: true, dir: "auto" }),
    ),
  );
  return h("form.stack", { onsubmit: save }, fields, h("button", null, t("Use these penalties")));
}
