// What every page shares: its place in the shell, refusals, dead ends, and the screen reader's voice.

import { Problem } from "./api.js";
import { byId, h, render } from "./dom.js";

/** @import {Children} from "./dom.js" */

/** @type {() => Children} */
let view = () => [];
let refused = { place: "", text: "" };
/** @type {Set<string>} */
const busy = new Set();

/**
 * Shows `draw()` now, and again on every `redraw`.
 * @param {string} title
 * @param {() => Children} draw
 */
export function show(title, draw) {
  document.title = title ? `${title} · Vatra` : "Vatra";
  view = draw;
  redraw();
}

export function redraw() {
  render(byId("page"), view());
}

/**
 * Runs a page, and explains it if the page cannot be shown.
 * @param {() => Promise<unknown>} load
 */
export function start(load) {
  load().catch(explain);
}

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Problem)) throw error;
  if (error.status === 401) deadEnd("Sign in first", "This server is only for people who are signed in.", signInLink());
  else if (error.code === "account_suspended") deadEnd("Account suspended", error.message, signInLink("Sign out"));
  else deadEnd(error.status === 404 ? "Not found" : "That did not work", error.message);
}

/**
 * Does what the player asked for, one thing at a time in each place. A refusal appears at `refusal(place)`.
 * @param {string} place
 * @param {() => Promise<unknown>} work
 * @param {number} [occasion] Work from an earlier occasion does not hold this one up.
 */
export async function attempt(place, work, occasion = 0) {
  const job = `${place} ${occasion}`;
  if (busy.has(job)) return;
  busy.add(job);
  refuse(place, "");
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    refused = { place, text: error.message };
  } finally {
    busy.delete(job);
    redraw();
  }
}

/**
 * @param {string} place
 * @param {string} text
 */
export function refuse(place, text) {
  refused = { place, text };
  redraw();
}

/** @param {string} place */
export function refusal(place) {
  return h("p.refusal", { role: "alert", key: `refusal ${place}` }, refused.place === place && refused.text);
}

/**
 * @param {string} title
 * @param {string} advice
 * @param {Children} ways
 */
export function deadEnd(title, advice, ...ways) {
  const home = h("a.button", { href: "/" }, "Go to the home page");
  const heading = h("h1", { tabindex: -1 }, title);
  show(title, () => [h("section.panel.narrow.stack", null, heading, h("p", null, advice), ways, home)]);
  document.querySelector("h1")?.focus();
}

export function signInLink(text = "Sign in") {
  return h("a.button", { href: `/account?next=${encodeURIComponent(location.pathname + location.search)}` }, text);
}

/**
 * Someone's own text, which may run right to left without turning its neighbours round.
 * @param {string} text
 */
export function theirs(text) {
  return h("bdi", null, text);
}

/**
 * @param {string} text
 * @param {boolean} [urgent]
 */
export function announce(text, urgent = false) {
  byId(urgent ? "urgent-announcer" : "announcer").replaceChildren(text);
}

/**
 * A part of the address: `segment(1)` of /games/abc is "abc", still escaped and so safe to put in a path.
 * @param {number} index
 */
export function segment(index) {
  return location.pathname.split("/")[index + 1];
}

/**
 * @param {number} count
 * @param {string} one
 */
export function counted(count, one, many = `${one}s`) {
  return `${count} ${count === 1 ? one : many}`;
}
