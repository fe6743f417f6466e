// A table's options, for the host to choose and the others to read.

import { aboutTheTravelingCard } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { NUMBERS, numberField } from "../lib/options.js";
import { redraw, refusal } from "../lib/page.js";
import { t } from "../lib/words.js";
import { arrange } from "./moves.js";
import { game } from "./state.js";

/** @import {GameView} from "vatra-api" */

let refusals = 0;

/** @param {boolean} hosting */
export function optionsPanel(hosting) {
  const traveling = game.options.traveling_card;
  return h(
    "section.panel.stack",
    { key: `options-${refusals}` },
    h("h2", null, t("Options")),
    hosting && check(t("Play with the traveling card"), traveling, (on) => ({ options: { traveling_card: on } })),
    !hosting && traveling && h("strong", null, t("This table plays with the traveling card.")),
    (hosting || traveling) && h("p.faint", null, aboutTheTravelingCard()),
    hosting && [visibilityChoice(), ratedChoice()],
    h("details", { open: refusals > 0 }, h("summary", null, t("More options")), hosting ? form() : list()),
    refusal("options"),
  );
}

/**
 * @param {Pick<GameView, "options" | "visibility">} setup
 * @returns {string[][]} Labels, each with its value.
 */
export function facts({ options, visibility }) {
  const either = (/** @type {boolean} */ on) => (on ? t("yes") : t("no"));
  return [
    [t("Traveling card"), either(options.traveling_card)],
    [t("Anyone may join or watch"), either(visibility === "public")],
    [t("Counts for the ratings"), either(options.rated)],
    ...NUMBERS.map(([name, label, written]) => [label, written(options[name])]),
  ];
}

function list() {
  const lines = facts(game).map(([label, value]) => h("li", null, h("span", null, label), h("strong", null, value)));
  return h("ul.list.facts", null, lines);
}

function form() {
  const numbers = NUMBERS.map((option) => {
    const [name] = option;
    const onchange = saving((field) => ({ options: { [name]: Number(field.value) } }));
    return numberField(option, game.options[name], { onchange });
  });
  return h("div.options", null, numbers);
}

function visibilityChoice() {
  const choice = (/** @type {GameView["visibility"]} */ visibility, /** @type {string} */ name) =>
    h(
      "button.quiet",
      {
        "aria-pressed": visibility === game.visibility,
        onclick: () => arrange("options", "PATCH", "", { visibility }),
      },
      name,
    );
  const meaning =
    game.visibility === "public"
      ? t("It is listed on the home page, and anyone may join or watch.")
      : t("Only those who have the link or the code may join or watch.");
  const choices = [choice("private", t("Private table")), choice("public", t("Public table"))];
  return [h("div.row", { role: "group", "aria-label": t("Who may come") }, choices), h("p.faint", null, meaning)];
}

function ratedChoice() {
  return [
    check(t("Counts for the ratings"), game.options.rated, (rated) => ({ options: { rated } })),
    h("p.faint", null, t("A game with a bot, a program or a guest never does.")),
  ];
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(on: boolean) => object} wish
 */
function check(label, checked, wish) {
  const onchange = saving((field) => wish(field.checked));
  return h("label.check", null, h("input", { type: "checkbox", checked, onchange }), label);
}

/** @param {(field: HTMLInputElement) => object} wish */
function saving(wish) {
  return async (/** @type {Event} */ event) => {
    const before = game.seq;
    await arrange("options", "PATCH", "", wish(/** @type {HTMLInputElement} */ (event.target)));
    if (game.seq === before) refusals++; // a new key redraws the fields, which drops the refused choice
    redraw();
  };
}
