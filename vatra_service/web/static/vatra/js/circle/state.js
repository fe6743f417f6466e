// The circle in the page's address. The pages call a circle a group.

import { segment } from "../lib/address.js";
import { change, get, Problem } from "../lib/api.js";
import { h, theirs } from "../lib/dom.js";
import { attempt, deadEnd, explain, heading, signInLink } from "../lib/page.js";
import { inGroupWords } from "../lib/refusals.js";
import { session } from "../lib/session.js";
import { slice } from "../lib/store.js";
import { language, t } from "../lib/words.js";

/** @import {CircleView} from "vatra-api" */
/** @import {Slice} from "../lib/store.js" */

/** Views run only once the circle has been read. */
export const group = /** @type {Slice<{circle: CircleView}>} */ (slice("circle", {}));

/**
 * As a page, or in the API.
 * @param {string} [rest]
 */
export function address(rest = "") {
  return `/circles/${segment(1)}${rest}`;
}

/** Reads the circle, and says whether the reader is in it. */
export async function loadCircle() {
  if (!session()) return false;
  const before = group.state.circle;
  try {
    const circle = await get(address());
    if (group.state.circle === before) group.update({ circle }); // or the answer to a change has overtaken it
    return true;
  } catch (error) {
    if (error instanceof Problem && error.status === 404) return false;
    throw error;
  }
}

/**
 * A circle has no stream, so its pages read it again whenever they come back into sight.
 * @param {() => unknown} [loadMore]
 */
export function refreshOnReturn(loadMore) {
  const refresh = async () => ((await loadCircle()) ? loadMore?.() : notAMember());
  document.addEventListener("visibilitychange", () => document.hidden || refresh().catch(explain));
}

export function notAMember() {
  const advice = t("Only its members see a group. Ask one of them for its link, or sign in if you are one.");
  deadEnd(t("You are not in this group"), advice, signInLink());
}

/**
 * A request that answers with the circle.
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 */
export async function request(method, route, body) {
  group.update({ circle: await change(method, address(route), body) });
}

/**
 * @param {string} place Where a refusal is shown.
 * @param {() => Promise<unknown>} work
 */
export function act(place, work) {
  return attempt(place, work, { words: inGroupWords });
}

/** @param {CircleView} circle */
export function membersByName({ members }) {
  const { compare } = new Intl.Collator(language, { numeric: true });
  return [...members].sort((a, b) => compare(a.label, b.label));
}

/**
 * The top of a page that belongs to the circle's own.
 * @param {string} title
 */
export function subpageHeader(title) {
  const back = h("a.button.quiet", { href: address() }, "‹", h("span.name", null, theirs(group.state.circle.name)));
  return h("header.subpage", null, heading(title), back);
}
