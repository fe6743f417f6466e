// Emotes: the faces that a player can send, and those of the others.

import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { face } from "../lib/faces.js";
import { announce } from "../lib/page.js";
import { recall, remember } from "../lib/storage.js";
import { t, tc } from "../lib/words.js";
import { sendMove } from "./following.js";
import { inPlay, isPlaying, nameOf, who } from "./selectors.js";
import { store, watchGame } from "./store.js";

/** @import {NewEmote, ShownEmote} from "vatra-api" */
/** @import {State} from "./state.js" */

const MUTED = "vatra.emotes-muted";
const EVERY_MS = 2200; // a little more than the server asks, as two may travel at different speeds
const SMILE = "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M9 9.5v1M15 9.5v1M8.5 14.5q3.5 3.5 7 0";

/** @type {Record<ShownEmote["emote"], [sign: string, name: string]>} */
const EMOTES = {
  laugh: ["😂", tc("emote", "Ha ha!")],
  wow: ["😮", tc("emote", "Wow!")],
  oops: ["🙈", tc("emote", "Oops!")],
  clap: ["👏", tc("emote", "Well played!")],
  heart: ["❤️", tc("emote", "Love it!")],
  think: ["🤔", tc("emote", "Hmm…")],
  phew: ["😅", tc("emote", "Phew!")],
  wave: ["👋", tc("emote", "Hello!")],
};

/**
 * At the table, where there is no room for the row itself.
 * @param {State} state
 */
export function emoteMenu(state) {
  if (!isPlaying(state.game)) return emoteSwitch();
  const { choosingEmote } = state;
  const onclick = () => store.update({ choosingEmote: !choosingEmote });
  const props = { key: "emotes", "aria-label": t("React"), title: t("React"), "aria-expanded": choosingEmote, onclick };
  return [h("button.quiet", props, icon(SMILE)), choosingEmote && emoteRow(state)];
}

/** @param {State} state */
export function emoteRow({ game, now, nextEmoteAt }) {
  if (!isPlaying(game)) return null;
  const button = (/** @type {[string, string[]]} */ [emote, [sign, name]]) => {
    const props = { key: emote, "aria-label": name, title: name, "aria-disabled": now < nextEmoteAt };
    return h("button.quiet", { ...props, onclick: () => send(/** @type {NewEmote["emote"]} */ (emote)) }, sign);
  };
  const buttons = !recall(MUTED) && Object.entries(EMOTES).map(button);
  return h("div.emotes", { role: "group", "aria-label": t("React") }, buttons, emoteSwitch(!buttons));
}

export function emoteSwitch(inWords = false) {
  const muted = Boolean(recall(MUTED));
  const label = muted ? t("Show reactions") : t("Hide reactions");
  const props = { key: "mute", "aria-label": label, title: label, onclick: () => remember(MUTED, !muted) };
  return h("button.quiet.mute", props, icon(muted ? SMILE : `${SMILE}M4 20 20 4`), inWords && label);
}

/**
 * @param {State} state
 * @param {number} seat
 */
export function emoteOver(state, seat) {
  const shown = shownEmotes(state).find((each) => each.seat === seat);
  return shown && bubble(shown);
}

/**
 * In a scene without seats.
 * @param {State} state
 */
export function floatingEmotes(state) {
  const { game } = state;
  const line = (/** @type {State["emotes"][number]} */ shown) =>
    h(
      "li",
      { key: shown.until + shown.seat },
      face(game.seats, shown.seat, "glad"),
      h("span.name", null, who(game, shown.seat)),
      bubble(shown),
    );
  const lines = shownEmotes(state).map(line);
  return lines.length > 0 && h("ul.floating-emotes", null, lines);
}

/** Not during a hand, when a screen reader has the player's turn to tell. */
export function announceEmotes() {
  watchGame(
    (state) => shownEmotes(state).at(-1),
    (shown, { game }) =>
      shown &&
      !inPlay(game) &&
      announce(t("{name} reacts: {emote}", { name: nameOf(game, shown.seat), emote: EMOTES[shown.emote][1] })),
  );
}

/** @param {State} state */
function shownEmotes({ emotes }) {
  return recall(MUTED) ? [] : emotes.filter(({ emote }) => emote in EMOTES);
}

/** @param {State["emotes"][number]} shown */
function bubble({ emote, until }) {
  const [sign, name] = EMOTES[emote];
  return h("span.emote", { key: until, role: "img", "aria-label": name }, sign);
}

/** @param {string} path */
function icon(path) {
  return h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: path }));
}

/**
 * One that is refused or lost is not worth a second try, or a complaint.
 * @param {NewEmote["emote"]} emote
 */
async function send(emote) {
  if (performance.now() < store.state.nextEmoteAt) return;
  store.update({ choosingEmote: false, nextEmoteAt: performance.now() + EVERY_MS });
  try {
    await sendMove({ move: "emote", body: { emote } }, { failures: 0, patienceMs: EVERY_MS });
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
  }
}
