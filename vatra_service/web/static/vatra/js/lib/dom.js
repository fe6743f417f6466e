// Pages describe what they should show, and `render` changes only what differs. That keeps focus, typing and a
// finger on a button through every update. Strings always become text nodes, never markup.

import { t } from "./words.js";

/**
 * @typedef {{tag: string, props: Record<string, any>, children: Drawn[]}} Tag
 * @typedef {Tag | string} Drawn
 * @typedef {Drawn | number | false | null | undefined | Children} Child
 * @typedef {Child[]} Children
 */

const SVG = "http://www.w3.org/2000/svg";
const COG = "M12 2v4M12 18v4M2 12h4M18 12h4M5 5l3 3M16 16l3 3M5 19l3-3M16 8l3-3M7 12a5 5 0 1 0 10 0 5 5 0 1 0-10 0";
const PILED_UP_ACCENTS = /(\p{Mn}{3})\p{Mn}+/gu; // more would reach into the next line

/** @type {WeakMap<Node, Tag>} */
const drawnAs = new WeakMap();

/**
 * @param {string} selector A tag with classes, such as "button.primary".
 * @param {Record<string, any> | null} [props] Attributes, `on…` handlers, `--variables`, and a `key` to keep it by.
 * @param {Children} children
 * @returns {Tag}
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const className = [...classes, ...[props?.class].flat()].filter(Boolean).join(" ");
  return { tag, props: { key: selector, ...props, class: className || null }, children: flatten(children) };
}

/**
 * @param {Element} parent
 * @param {Children} children
 */
export function render(parent, ...children) {
  const unused = [...parent.childNodes];
  const nodes = flatten(children).map((child) => {
    const index = unused.findIndex((node) => fits(node, child));
    const node = index < 0 ? create(parent, child) : unused.splice(index, 1)[0];
    if (typeof child !== "string") update(/** @type {HTMLElement} */ (node), child);
    else if (node.nodeValue !== child) node.nodeValue = child;
    return node;
  });
  for (const node of unused) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

/**
 * Text from elsewhere, such as a name, which may run right to left without turning its neighbours round.
 * @param {string} text
 */
export function theirs(text) {
  return h("bdi", null, text.replace(PILED_UP_ACCENTS, "$1"));
}

/**
 * What someone is called, as plain text. The API names an erased player in English, so that name is translated here.
 * @param {{username?: string | null, display_name: string, label?: string}} someone
 */
export function labelText({ username, display_name, label = display_name }) {
  return username ? label : label.replace("Former player", t("Former player"));
}

/**
 * What someone is called at a table. A namesake's number and a program's cog stay when a long name is shortened.
 * @param {{username?: string | null, display_name: string, label?: string, automated?: boolean}} someone
 * @returns {Children}
 */
export function labelOf(someone) {
  const [name, label] = [labelText({ ...someone, label: undefined }), labelText(someone)];
  const marked = label.startsWith(`${name} `);
  const shown = marked ? [theirs(name), h("span.mark", null, label.slice(name.length))] : theirs(label);
  return [shown, someone.automated && cog()];
}

function cog() {
  const picture = h("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: COG }));
  return h("span.mark.automated", { role: "img", "aria-label": t("program"), title: t("program") }, picture);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * A submit handler that gets the form's fields.
 * @param {(fields: Record<string, string>) => unknown} handle
 */
export function submitting(handle) {
  return (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const fields = new FormData(/** @type {HTMLFormElement} */ (event.target), event.submitter);
    handle(/** @type {Record<string, string>} */ (Object.fromEntries(fields)));
  };
}

/**
 * @param {Children} children
 * @returns {Drawn[]}
 */
function flatten(children) {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return flatten(child);
    return typeof child === "number" ? String(child) : child || [];
  });
}

/**
 * @param {Node} node
 * @param {Drawn} child
 */
function fits(node, child) {
  if (typeof child === "string") return node.nodeType === Node.TEXT_NODE;
  const before = drawnAs.get(node);
  return before?.tag === child.tag && before.props.key === child.props.key;
}

/**
 * @param {Element} parent
 * @param {Drawn} child
 */
function create(parent, child) {
  if (typeof child === "string") return document.createTextNode(child);
  const inSvg = child.tag === "svg" || parent.namespaceURI === SVG;
  return inSvg ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

/**
 * @param {HTMLElement} element
 * @param {Tag} tag
 */
function update(element, tag) {
  const before = drawnAs.get(element)?.props ?? {};
  drawnAs.set(element, tag);
  render(element, tag.children); // first, so that a select has its options before it gets its value
  for (const name of Object.keys({ ...before, ...tag.props })) {
    const value = tag.props[name];
    if (name === "key" || value === before[name]) continue;
    if (name.startsWith("on") || name === "value" || name === "checked") Reflect.set(element, name, value ?? null);
    else if (name.startsWith("--")) element.style.setProperty(name, value ?? null);
    else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
}
