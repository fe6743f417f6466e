// What a press on the Fire button, or on the burning screen, comes to.

import { isSecondHalfOfATap } from "../lib/fingers.js";
import { announce } from "../lib/page.js";
import { dropQuestion } from "../lib/question.js";
import { play } from "../lib/sounds.js";
import { t } from "../lib/words.js";
import { move, slam } from "./moves.js";
import { can, isYou, openFire } from "./selectors.js";
import { store, watchGame } from "./store.js";

/** @import {State} from "./state.js" */

const LOCK_MS = 1000;
const DRUMMING_TAPS = 3;

/**
 * Whether the player has yet to slam.
 * @param {State} state
 */
export function isRacing({ game, race }) {
  return can(game, "slam") && !race.sending;
}

export function soundTheAlarm() {
  watchGame(
    ({ game }) => openFire(game)?.id,
    (fireId, { game }) => {
      if (!fireId) return;
      requestAnimationFrame(() => changeRace(fireId, { shownAt: performance.now() }));
      dropQuestion();
      if (isYou(game, openFire(game)?.seat ?? null)) return announce(t("You called Fire!"), true);
      announce(can(game, "slam") ? t("Fire! Slam now!") : t("FIRE!"), true);
      play("fire");
      document.getElementById("fire")?.focus({ preventScroll: true });
    },
  );
}

/** @param {Event} press */
export async function pressFire(press) {
  const { game, race, lockedUntil } = store.state;
  if (game.phase === "passing" && isSecondHalfOfATap(press)) return;
  const locked = press.timeStamp < lockedUntil;
  if (game.phase !== "reacting" || press.timeStamp < race.shownAt) {
    lock(press);
    if (!locked && game.phase === "passing") await move("fire", { move: "fire" });
  } else if (isRacing(store.state)) {
    if (locked) changeRace(race.fireId, { lockedOut: true });
    else await slamAfter(race.fireId, Math.round(press.timeStamp - race.shownAt));
  }
}

/**
 * The whole screen will take the slam, so drumming anywhere on it is mashing too. Making one's move is not.
 * @param {Event} tap
 */
export function noticeDrumming(tap) {
  const { game, recentTaps } = store.state;
  if (game?.phase !== "passing") return;
  if ((can(game, "pass") || can(game, "accept")) && /** @type {Element} */ (tap.target).closest(".hand, .offer"))
    return;
  const taps = [...recentTaps.filter((at) => tap.timeStamp - at < LOCK_MS), tap.timeStamp];
  store.update({ recentTaps: taps });
  if (taps.length >= DRUMMING_TAPS) lock(tap);
}

/**
 * Every press before Fire shows starts the lock again, so someone who mashes is locked out when it does.
 * @param {Event} press
 */
function lock({ timeStamp }) {
  store.update({ lockedUntil: timeStamp + LOCK_MS });
}

/**
 * @param {string} fireId
 * @param {number} reactionMs
 */
async function slamAfter(fireId, reactionMs) {
  const answered = slam(fireId, reactionMs); // first, so that nothing delays it
  changeRace(fireId, { sending: true, reactionMs });
  play("slam");
  await answered;
  changeRace(fireId, { sending: false }); // the view says so by now, unless the slam was refused and may be tried again
}

/**
 * @param {string} fireId
 * @param {Partial<State["race"]>} changes
 */
function changeRace(fireId, changes) {
  const { race } = store.state;
  if (race.fireId === fireId) store.update({ race: { ...race, ...changes } });
}
