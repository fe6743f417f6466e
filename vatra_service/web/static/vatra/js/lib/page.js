// What every page shares: its place in the shell, refusals, dead ends, and the screen reader's voice.

import { get, Problem } from "./api.js";
import { byId, h, render } from "./dom.js";
import { mindingFingers } from "./fingers.js";
import { inWords } from "./refusals.js";
import { dropSession, keepPlayer, session } from "./session.js";
import { recall, rememberHere } from "./storage.js";
import { t } from "./words.js";

/** @import {Child, Children} from "./dom.js" */

const PLACE = "vatra.place";

/** @type {() => Children} */
let view = () => [];
/** @type {{place: string, words: () => Child} | null} */
let refused = null;
/** @type {Set<string>} */
const busy = new Set();

// A page that the browser keeps for its Back button keeps nothing of whoever was signed in.
addEventListener("pagehide", () => show("", () => []));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

/**
 * Shows `draw()` now, and again on every `redraw`.
 * @param {string} title
 * @param {() => Children} draw
 */
export function show(title, draw) {
  entitle(title);
  view = draw;
  redraw();
}

export function redraw() {
  mindingFingers(() => render(byId("page"), view()));
}

/** @param {string} title */
export function entitle(title) {
  document.title = [title, "Vatra"].filter(Boolean).join(" · ");
}

/**
 * Runs a page once it is known who is signed in, and explains it if the page cannot be shown.
 * @param {() => Promise<unknown>} load
 */
export function start(load) {
  revalidate().then(load).then(returnToPlace).catch(explain);
  document.addEventListener("visibilitychange", () => document.hidden || revalidate().then(redraw, explain));
}

/** The browser cannot bring back the reader's place on a page that is empty until it has loaded. */
function returnToPlace() {
  const place = recall(PLACE);
  if (place?.href === location.href) scrollTo(0, place.top);
  addEventListener("click", () => rememberHere(PLACE, { href: location.href, top: scrollY }), { capture: true });
}

export async function revalidate() {
  if (session()) keepPlayer(await get("/me"));
}

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Problem)) throw error;
  if (error.code === "session_ended") sessionEnded();
  else if (error.status === 401)
    deadEnd(t("Sign in first"), t("This server is only for people who are signed in."), signInLink());
  else if (error.params.case === "needs_an_account") deadEnd(t("Sign in first"), inWords(error), signInLink());
  else if (error.code === "members_only") deadEnd(t("Members only"), inWords(error), signInLink());
  else if (error.code === "account_suspended")
    deadEnd(t("Account suspended"), inWords(error), signInLink(t("Sign out")));
  else deadEnd(error.status === 404 ? t("Not found") : t("That did not work"), inWords(error));
}

function sessionEnded() {
  const carryOn = () => {
    dropSession();
    location.reload();
  };
  const why = session()?.player.guest
    ? t("The server no longer knows this browser's guest.")
    : t(
        "You were signed out: from another device, or because your card or a code from staff was used somewhere else. If that was not you, tell the staff.",
      );
  const button = h("button", { onclick: carryOn }, t("Carry on signed out"));
  deadEnd(t("Your session has ended"), why, signInLink(), button);
}

/**
 * Does what the player asked for, one thing at a time in each place. A refusal appears at `refusal(place)`.
 * @param {string} place
 * @param {() => Promise<unknown>} work
 * @param {object} [options]
 * @param {number} [options.occasion] Work from an earlier occasion does not hold this one up.
 * @param {(problem: Problem) => Child} [options.words] Asked at each drawing, so it can fall silent.
 */
export async function attempt(place, work, { occasion = 0, words = inWords } = {}) {
  const job = `${place} ${occasion}`;
  if (busy.has(job)) return;
  busy.add(job);
  refused = null;
  try {
    const working = work(); // first, so that no drawing delays a slam
    redraw();
    await working;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (error.code === "session_ended" || (error.code === "members_only" && !error.params.case)) explain(error);
    else refused = { place, words: () => words(error) };
  } finally {
    busy.delete(job);
    redraw();
  }
}

/** @param {string} place */
export function refusal(place) {
  return h("p.refusal", { role: "alert", key: `refusal-${place}` }, refused?.place === place && refused.words());
}

/**
 * @param {string} title
 * @param {Child} advice
 * @param {Children} ways
 */
export function deadEnd(title, advice, ...ways) {
  show(title, () => [h("section.panel.narrow.stack", null, heading(title), h("p", null, advice), ways, homeLink())]);
  focusHeading();
}

/** @param {Children} title */
export function heading(...title) {
  return h("h1", { tabindex: -1 }, title);
}

export function focusHeading() {
  scrollTo(0, 0);
  document.querySelector("h1")?.focus({ preventScroll: true });
}

export function homeLink() {
  return h("a.button", { href: "/" }, t("Go to the home page"));
}

export function signInLink(text = t("Sign in")) {
  return h("a.button", { href: `/account?next=${encodeURIComponent(location.pathname + location.search)}` }, text);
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
