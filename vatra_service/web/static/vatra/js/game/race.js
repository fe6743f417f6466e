// The Fire button, which looks the same whatever the player holds, and the race that it starts.

import { blaze, onPress, slamLabel } from "../lib/blaze.js";
import { cardRow } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { isSecondHalfOfATap } from "../lib/fingers.js";
import { announce, redraw, refusal } from "../lib/page.js";
import { dropQuestion } from "../lib/question.js";
import { play } from "../lib/sounds.js";
import { fill, t } from "../lib/words.js";
import { move, slam } from "./moves.js";
import { can, faceOf, game, isYou, who } from "./state.js";

/** @import {FireView} from "vatra-api" */

const LOCK_MS = 1000;
const DRUMMING_TAPS = 3;

/** `shownAt` is the time of the first frame that showed this Fire. */
let race = { fireId: "", shownAt: Infinity, slammed: false, lockedOut: false };
let lockedUntil = 0;
/** @type {number[]} */
let recentTaps = [];

addEventListener("pointerdown", noticeDrumming);
addEventListener("keydown", (event) => [" ", "Enter"].includes(event.key) && !event.repeat && noticeDrumming(event));

/** Call after each new view has been drawn. */
export function noticeFire() {
  const fire = openFire();
  if (!fire || fire.id === race.fireId) return;
  race = { fireId: fire.id, shownAt: Infinity, slammed: false, lockedOut: false };
  requestAnimationFrame(() => {
    race.shownAt = Math.min(race.shownAt, performance.now());
  });
  dropQuestion();
  if (isYou(fire.seat)) return announce(t("You called Fire!"), true);
  announce(can("slam") ? t("Fire! Slam now!") : t("FIRE!"), true);
  play("fire");
  document.getElementById("fire")?.focus({ preventScroll: true });
}

/** Whether the player pressed in the last race while their button was locked. */
export function wasLockedOut() {
  return race.lockedOut && race.fireId === game.hand?.fire?.id;
}

/** It stays up until the verdict, so that a second tap lands on nothing else. */
export function fireOverlay() {
  const fire = openFire();
  if (!fire) return null;
  const down = (/** @type {number} */ seat) => fire.slammed.includes(seat) || (isYou(seat) && !racing());
  const racers = game.seats
    .filter(({ seat }) => seat !== fire.seat)
    .map(({ seat }) =>
      h("span", { key: seat, class: down(seat) && "down" }, faceOf(seat, down(seat) ? "calm" : "startled")),
    );
  const waiting = isYou(fire.seat) ? t("You called Fire! Who will be last?") : t("Waiting for the others to slam.");
  return blaze(
    { class: game.you && !racing() && "embers", onpointerdown: onPress(pressFire).onpointerdown },
    h("p.caller", null, fill(t("{name} has four of a kind"), { name: who(fire.seat) })),
    cardRow(fire.cards),
    h("div.racers", null, racers),
    game.you && !racing() && h("p", null, waiting),
    refusal("slam"),
  );
}

export function fireButton() {
  const locked = performance.now() < lockedUntil && (game.phase !== "reacting" || racing());
  const props = { id: "fire", class: [racing() && "racing", locked && "locked"], "aria-keyshortcuts": "F" };
  const label = racing() ? slamLabel() : t("FIRE!");
  return h("button.fire", { ...props, ...onPress(pressFire) }, locked ? t("Too eager! Locked for a moment…") : label);
}

/** @param {Event} press */
export async function pressFire(press) {
  if (game.phase === "passing" && isSecondHalfOfATap(press)) return;
  const locked = press.timeStamp < lockedUntil;
  if (game.phase !== "reacting" || press.timeStamp < race.shownAt) {
    lock(press);
    if (!locked && game.phase === "passing") await move("fire", "fire");
  } else if (racing()) {
    race.lockedOut ||= locked;
    if (!locked) await slamAfter(press.timeStamp - race.shownAt);
  }
}

/**
 * Every press before Fire shows starts the lock again, so someone who mashes is locked out when it does.
 * @param {Event} press
 */
function lock(press) {
  lockedUntil = press.timeStamp + LOCK_MS;
  setTimeout(redraw, LOCK_MS);
  redraw();
}

/**
 * The whole screen will take the slam, so drumming anywhere on it is mashing too. Making one's move is not.
 * @param {Event} tap
 */
function noticeDrumming(tap) {
  if (game?.phase !== "passing") return;
  if ((can("pass") || can("accept")) && /** @type {Element} */ (tap.target).closest(".hand, .offer")) return;
  recentTaps = [...recentTaps.filter((at) => tap.timeStamp - at < LOCK_MS), tap.timeStamp];
  if (recentTaps.length >= DRUMMING_TAPS) lock(tap);
}

/** @returns {FireView | null | undefined} */
function openFire() {
  return game.phase === "reacting" ? game.hand?.fire : null;
}

function racing() {
  return can("slam") && !(race.slammed && race.fireId === game.hand?.fire?.id);
}

/** @param {number} reactionMs */
async function slamAfter(reactionMs) {
  const current = race;
  current.slammed = true;
  const answered = slam(current.fireId, reactionMs);
  play("slam");
  await answered;
  current.slammed = false; // the view says so by now, unless the slam was refused and may be tried again
  redraw();
}
