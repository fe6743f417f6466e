// The form that makes a tournament, and changes one between rounds.

import { h, submitting } from "../lib/dom.js";
import { NUMBERS } from "../lib/options.js";
import { refusal } from "../lib/page.js";
import { offer } from "../lib/plans.js";
import { asTerms, optionFields, termsFields } from "../lib/setup.js";
import { t } from "../lib/words.js";
import { evening } from "./state.js";

/** @import {TournamentView} from "vatra-api" */
/** @import {Picked} from "../lib/setup.js" */
/** @typedef {ReturnType<typeof asSetup>} Setup */

const LONGEST_NAME = 60;
export const MOST_ROUNDS = 20;
const TABLE_SIZES = [3, 13];
const OFFERED = NUMBERS.filter(([name]) => name !== "max_players" && name !== "bot_delay_ms");

/**
 * Call `loadOffer` first.
 * @param {Partial<Omit<TournamentView, "terms">> & {terms?: Picked}} stored What the fields start from.
 * @param {string} action The words on its button.
 * @param {(setup: Setup) => unknown} save Its refusal is shown at "setup".
 */
export function setupForm({ name, rounds = 3, round = 0, table_size = 5, options, terms }, action, save) {
  const nameRules = { required: true, pattern: ".*\\S.*", maxlength: LONGEST_NAME, dir: "auto", autocomplete: "off" };
  return h(
    "form.stack.setup",
    { onsubmit: submitting((fields) => save(asSetup(fields))) },
    h("label", null, t("Name of the tournament"), h("input", { name: "name", value: name, ...nameRules })),
    h(
      "div.options",
      null,
      count(t("Rounds"), "rounds", rounds, [Math.max(1, round), MOST_ROUNDS]),
      count(t("Players at a table"), "table_size", table_size, TABLE_SIZES),
    ),
    termsFields(evening.state.picked ?? terms ?? { plan: offer.state.usual }, (picked) => evening.update({ picked })),
    optionFields(options, OFFERED),
    refusal("setup"),
    h("button.primary.large", null, action),
  );
}

/**
 * @param {string} label
 * @param {string} name
 * @param {number} value
 * @param {number[]} bounds
 */
function count(label, name, value, [least, most]) {
  const choices = Array.from({ length: most - least + 1 }, (_, step) =>
    h("option", { key: least + step }, least + step),
  );
  return h("label", null, label, h("select", { name, value }, choices));
}

/** @param {Record<string, string>} fields */
export function asSetup(fields) {
  const { name, rounds, table_size } = fields;
  return { name, rounds: Number(rounds), table_size: Number(table_size), ...asTerms(fields, OFFERED) };
}
