// Everything that a page says goes through here, as a whole sentence with {placeholders}. `make messages` collects them.

/** @import {Child, Children} from "./dom.js" */
/** @typedef {Record<string, string | number>} Values */

export const language = document.documentElement.lang;

/** @type {Map<string, string | string[]>} */
const catalogue = new Map(Object.entries(JSON.parse(document.getElementById("words")?.textContent ?? "{}")));
const plurals = new Intl.PluralRules(language);
// A catalogue numbers its language's forms in this order.
const FORMS = ["zero", "one", "two", "few", "many", "other"].filter((form) =>
  plurals.resolvedOptions().pluralCategories.some((used) => used === form),
);
const PLACEHOLDER = /\{(\w+)\}/g;

/**
 * A placeholder that is given no value stays, for `fill`.
 * @param {string} text
 * @param {Values} [values]
 */
export function t(text, values) {
  return format(String(catalogue.get(text) ?? text), values);
}

/**
 * For a text that needs a note to be translated, or that has two meanings.
 * @param {string} context
 * @param {string} text
 * @param {Values} [values]
 */
export function tc(context, text, values) {
  return format(String(catalogue.get(`${context}\x04${text}`) ?? text), values);
}

/**
 * @param {string} one
 * @param {string} many
 * @param {number} count Also the value of {count}.
 * @param {Values} [values]
 */
export function tn(one, many, count, values) {
  const forms = catalogue.get(one);
  const english = count === 1 ? one : many;
  const text = Array.isArray(forms) ? (forms[FORMS.indexOf(plurals.select(count))] ?? forms.at(-1)) : english;
  return format(text, { count, ...values });
}

/**
 * Puts elements, such as people's names, into a translated sentence.
 * @param {string} sentence
 * @param {Record<string, Child>} parts
 * @returns {Children}
 */
export function fill(sentence, parts) {
  return sentence.split(PLACEHOLDER).map((piece, index) => (index % 2 ? parts[piece] : piece));
}

/**
 * "A, B and C".
 * @param {Children} items
 * @returns {Children}
 */
export function listOf(items) {
  const parts = new Intl.ListFormat(language).formatToParts(items.map((_, index) => String(index)));
  return parts.map(({ type, value }) => (type === "element" ? items[Number(value)] : value));
}

/** @param {number} ms */
export function inMs(ms) {
  return t("{ms} ms", { ms });
}

/** @param {number} seconds */
export function inSeconds(seconds) {
  return t("{seconds} s", { seconds });
}

/**
 * @param {string} text
 * @param {Values} values
 */
function format(text, values = {}) {
  return text.replace(PLACEHOLDER, (whole, name) => String(values[name] ?? whole));
}
