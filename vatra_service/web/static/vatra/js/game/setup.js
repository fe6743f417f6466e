// The host's choices of penalties and options.

import { get } from "../lib/api.js";
import { SUITS } from "../lib/cards.js";
import { h, submitting } from "../lib/dom.js";
import { attempt, redraw, refusal } from "../lib/page.js";
import { arrange, game } from "./state.js";

/** @import {Options, Plan} from "../lib/types.js" */

/** @type {{name: Exclude<keyof Options, "traveling_card">, label: string, unit: string, usual: number[]}[]} */
const NUMBERS = [
  { name: "losses_to_end", label: "Losses that end the game", unit: "", usual: [1, 2, 3, 4, 5] },
  { name: "max_players", label: "Most players", unit: "", usual: [3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13] },
  { name: "turn_seconds", label: "Time for a turn", unit: " s", usual: [5, 10, 15, 30, 60, 120, 600] },
  { name: "reaction_seconds", label: "Time to slam", unit: " s", usual: [2, 3, 5, 10, 30] },
  { name: "pause_seconds", label: "Pause between hands", unit: " s", usual: [2, 4, 8, 15] },
  { name: "lag_allowance_ms", label: "Allowance for lag", unit: " ms", usual: [0, 150, 300, 600, 1000] },
  { name: "bot_delay_ms", label: "Bots think for", unit: " ms", usual: [0, 300, 700, 1500] },
];

const offer = { asked: false, plans: /** @type {Plan[]} */ ([]), custom: false };
let writing = false;
let refusals = 0;

export function termsChooser() {
  if (!offer.asked) {
    offer.asked = true;
    queueMicrotask(() => attempt("plans", loadOffer));
  }
  const choice = (/** @type {Plan} */ plan) =>
    h(
      "button.quiet",
      {
        "aria-pressed": plan.slug === game.terms.plan,
        onclick: () => arrange("terms", "PATCH", "", { plan: plan.slug }),
      },
      plan.slug === game.terms.plan && "✓ ",
      plan.name,
      plan.contact && " (contact)",
    );
  const toggleWriting = () => {
    writing = !writing;
    redraw();
  };
  return [
    h(
      "div.row",
      { role: "group", "aria-label": "Choose the penalties" },
      offer.plans.map(choice),
      offer.custom &&
        h("button.quiet", { key: "own", "aria-expanded": writing, onclick: toggleWriting }, "Write your own"),
    ),
    writing && ownPenalties(),
    refusal("plans"),
  ];
}

async function loadOffer() {
  const [server, plans] = await Promise.all([get("/server"), get("/punishment-plans?limit=100")]);
  Object.assign(offer, { plans: plans.results, custom: server.custom_penalties });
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
      `For ${suit}`,
      h("input", { name: suit, value: game.terms.penalties[suit], required: true, dir: "auto" }),
    ),
  );
  return h("form.stack", { onsubmit: save }, fields, h("button", null, "Use these penalties"));
}

/** @param {boolean} hosting */
export function optionsPanel(hosting) {
  return h(
    "section.panel.stack",
    { key: "options" },
    h("h2", null, "Options"),
    hosting ? optionsForm() : optionsList(),
    refusal("options"),
  );
}

function optionsList() {
  const fact = (/** @type {string} */ label, /** @type {string} */ value) =>
    h("li", null, h("span", null, label), h("strong", null, value));
  return h(
    "ul.list.facts",
    null,
    fact("Traveling card", game.options.traveling_card ? "yes" : "no"),
    fact("Open to anyone", game.visibility === "public" ? "yes" : "no"),
    NUMBERS.map(({ name, label, unit }) => fact(label, game.options[name] + unit)),
  );
}

function optionsForm() {
  const saving = (/** @type {(field: HTMLInputElement) => object} */ wish) => async (/** @type {Event} */ event) => {
    const before = game.seq;
    await arrange("options", "PATCH", "", wish(/** @type {HTMLInputElement} */ (event.target)));
    if (game.seq === before) refusals++; // a new key redraws the fields, which drops the refused choice
    redraw();
  };
  const check = (
    /** @type {string} */ label,
    /** @type {boolean} */ checked,
    /** @type {(on: boolean) => object} */ wish,
  ) =>
    h(
      "label.check",
      null,
      h("input", { type: "checkbox", checked, onchange: saving((field) => wish(field.checked)) }),
      label,
    );
  const numbers = NUMBERS.map(({ name, label, unit, usual }) => {
    const values = [...new Set([...usual, game.options[name]])].sort((a, b) => a - b);
    const onchange = saving((field) => ({ options: { [name]: Number(field.value) } }));
    const choices = values.map((value) => h("option", { key: value, value }, value + unit));
    return h("label", null, label, h("select", { value: game.options[name], onchange }, choices));
  });
  return h(
    "div.options",
    { key: refusals },
    check("Play with the traveling card", game.options.traveling_card, (on) => ({ options: { traveling_card: on } })),
    check("Anyone may join or watch", game.visibility === "public", (on) => ({
      visibility: on ? "public" : "private",
    })),
    numbers,
  );
}
