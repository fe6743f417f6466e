// The fields that choose the penalties and options of many tables at once: a tournament's, or a circle's.

import { aboutTheDrawnHand, aboutTheTravelingCard, penaltyList, SUITS } from "./cards.js";
import { h } from "./dom.js";
import { numberField } from "./options.js";
import { offer, penaltyFields, planName } from "./plans.js";
import { t } from "./words.js";

/** @import {Options, Penalties} from "vatra-api" */
/** @import {Child} from "./dom.js" */
/** @import {NUMBERS} from "./options.js" */
/** @typedef {{plan: string | null, penalties?: Penalties}} Picked A plan's slug, or none and the texts to start from. */

const OWN_PENALTIES = "";

/**
 * Call `loadOffer` first.
 * @param {Picked} picked Stored terms will do.
 * @param {(picked: Picked) => void} onpick
 */
export function termsFields(picked, onpick) {
  const { plans, custom } = offer.state;
  const chosen = picked.plan ?? OWN_PENALTIES;
  const plan = plans.find(({ slug }) => slug === chosen);
  const onShow = plan?.penalties ?? picked.penalties;
  const choice = (/** @type {string} */ value, /** @type {Child} */ label) => {
    const onchange = () => onpick({ plan: value, penalties: onShow });
    const props = { type: "radio", name: "plan", value, checked: value === chosen, required: true, onchange };
    return h("label.check", { key: value }, h("input", props), label);
  };
  return h(
    "fieldset.stack",
    null,
    h("legend", null, t("The punishment")),
    h(
      "div.row.plans",
      null,
      plans.map((each) => choice(each.slug, planName(each))),
      custom && choice(OWN_PENALTIES, t("Write your own")),
    ),
    plan?.on_screen && h("p", null, aboutTheDrawnHand()),
    plan ? penaltyList(plan.penalties) : chosen === OWN_PENALTIES && custom && penaltyFields(onShow ?? {}),
  );
}

/**
 * @param {Options | undefined} options
 * @param {typeof NUMBERS} numbers Those to offer.
 */
export function optionFields(options, numbers) {
  return h(
    "details",
    null,
    h("summary", null, t("More options")),
    h(
      "div.stack",
      null,
      check(t("Play with the traveling card"), "traveling_card", options?.traveling_card ?? false),
      h("p.faint", null, aboutTheTravelingCard()),
      check(t("Counts for the ratings"), "rated", options?.rated ?? true),
      h(
        "div.options",
        null,
        numbers.map((option) => numberField(option, options?.[option[0]])),
      ),
    ),
  );
}

/**
 * What the two sets of fields hold, as the API takes it.
 * @param {Record<string, string>} fields
 * @param {typeof NUMBERS} numbers
 */
export function asTerms(fields, numbers) {
  const chosen = numbers.filter(([name]) => fields[name]).map(([name]) => [name, Number(fields[name])]);
  const penalties = Object.fromEntries(Object.values(SUITS).map((suit) => [suit, fields[suit]]));
  return {
    options: { ...Object.fromEntries(chosen), traveling_card: "traveling_card" in fields, rated: "rated" in fields },
    ...(fields.plan ? { plan: fields.plan } : { penalties }),
  };
}

/**
 * @param {string} label
 * @param {string} name
 * @param {boolean} checked
 */
function check(label, name, checked) {
  return h("label.check", null, h("input", { type: "checkbox", name, checked }), label);
}
