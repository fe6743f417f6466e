// The Fire button, which looks the same whatever the player holds, and the race that it starts.

import { cardRow } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { announce, redraw } from "../lib/page.js";
import { soundAlarm } from "./alarm.js";
import { can, game, isYou, move, who } from "./state.js";

const LOCK_MS = 1000;

/** `shownAt` is the time of the first frame that showed this Fire. */
let race = { fireId: "", shownAt: Infinity, slammed: false };
let lockedUntil = 0;
let pointerLanded = false;

/** Call after each new view has been drawn. */
export function noticeFire() {
  const fire = game.phase === "reacting" && game.hand?.fire;
  if (!fire || fire.id === race.fireId) return;
  race = { fireId: fire.id, shownAt: Infinity, slammed: false };
  requestAnimationFrame(() => {
    race.shownAt = Math.min(race.shownAt, performance.now());
  });
  if (isYou(fire.seat)) return announce("You called Fire.", true);
  announce(can("slam") ? "Fire! Slam now!" : "Fire!", true);
  soundAlarm();
  document.getElementById("fire")?.focus({ preventScroll: true });
}

export function blaze() {
  const fire = game.phase === "reacting" && game.hand?.fire;
  if (!fire || (game.you && !racing())) return null;
  return h(
    "div.blaze",
    null,
    h("strong", null, "FIRE!"),
    h("p", null, who(fire.seat), " has four of a kind"),
    cardRow(fire.cards),
  );
}

export function fireButton() {
  const locked = performance.now() < lockedUntil && (game.phase !== "reacting" || racing());
  const props = {
    id: "fire",
    class: [racing() && "racing", locked && "locked"],
    "aria-keyshortcuts": "F",
    // A slam counts when the finger or the key lands, not when it lifts.
    onpointerdown(/** @type {PointerEvent} */ event) {
      if (event.button !== 0) return;
      pointerLanded = true;
      pressFire(event);
    },
    onkeydown(/** @type {KeyboardEvent} */ event) {
      if (event.key !== " " && event.key !== "Enter") return;
      event.preventDefault();
      if (!event.repeat) pressFire(event);
    },
    // Screen readers and switches click without either. A pointer's own click, which has a count, is no new press.
    onclick(/** @type {MouseEvent} */ event) {
      if (!pointerLanded || event.detail === 0) pressFire(event);
      pointerLanded = false;
    },
  };
  return h("button.fire", props, locked ? "Locked for a moment…" : "FIRE!");
}

/** @param {Event} press */
export async function pressFire(press) {
  const locked = press.timeStamp < lockedUntil;
  if (game.phase === "reacting" && press.timeStamp >= race.shownAt) {
    if (!locked && racing()) await slam(press.timeStamp - race.shownAt);
    return;
  }
  // Every press before Fire shows starts the lock again, so someone who mashes the button is locked out when it does.
  lockedUntil = press.timeStamp + LOCK_MS;
  setTimeout(redraw, LOCK_MS);
  if (!locked) await move("fire", "fire");
}

function racing() {
  return can("slam") && !(race.slammed && race.fireId === game.hand?.fire?.id);
}

/** @param {number} reactionMs */
async function slam(reactionMs) {
  const current = race;
  current.slammed = true;
  await move("slam", "slam", { fire_id: current.fireId, reaction_ms: Math.round(reactionMs) });
  current.slammed = false; // the view says so by now, unless the slam failed and may be tried again
  redraw();
}
