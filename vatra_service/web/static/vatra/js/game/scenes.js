// Keeps a page showing its game: what the player's page and the big screen have in common.

import { keepPace, scene } from "../ending/pace.js";
import { Problem } from "../lib/api.js";
import { stayAwake } from "../lib/awake.js";
import { follow } from "../lib/follow.js";
import { deadEnd, entitle, explain, focusHeading, redraw, show, signInLink } from "../lib/page.js";
import { session } from "../lib/session.js";
import { t } from "../lib/words.js";
import { backToTheTournament } from "../tournament/ushering.js";
import { flyCard, measureFelt } from "./felt.js";
import { narrate } from "./narration.js";
import { noticeFire } from "./race.js";
import { address, adopt, game } from "./state.js";

/** @import {Update} from "vatra-api" */
/** @import {Scene} from "../ending/pace.js" */
/** @import {Children} from "../lib/dom.js" */

const CLOCK_TICK_MS = 250;
/** @type {Record<Scene, string>} */
const TITLES = {
  lobby: t("Lobby"),
  table: t("Table"),
  race: t("The race"),
  draw: t("The draw"),
  outcome: t("The punishment"),
  calledOff: t("Called off"),
};

/** @type {Scene | null} */
let shown = null;

/**
 * @param {(scene: Scene) => Children} draw
 * @param {{anonymous?: boolean, censor?: (update: Update) => Update, until?: () => boolean}} [options]
 * @returns {Promise<boolean>} Whether it ended by `until`. Any other end it explains itself.
 */
export async function present(draw, { anonymous, censor = (update) => update, until } = {}) {
  const ticking = setInterval(() => game && redraw(), CLOCK_TICK_MS);
  addEventListener("resize", redraw);

  /** @param {Update} update */
  const hear = ({ events, game: view }) => {
    const first = !game;
    adopt(view);
    if (until?.()) return false;
    if (first) show("", () => drawScene(draw));
    else redraw();
    narrate(events);
    events
      .filter((event) => event.type === "card_passed")
      .slice(-2)
      .forEach(flyCard);
    return true;
  };
  const error = await follow(address, (update) => hear(censor(update)), { anonymous }).catch((error) => error);
  clearInterval(ticking);
  stayAwake(false);
  if (error) lose(error);
  return !error;
}

/** @param {(scene: Scene) => Children} draw */
function drawScene(draw) {
  keepPace();
  const now = scene();
  queueMicrotask(() => {
    if (now !== shown) {
      shown = now;
      entitle(TITLES[now]);
      focusHeading();
    }
    if (measureFelt()) redraw();
    noticeFire();
    stayAwake(!game.you || (now !== "outcome" && now !== "calledOff"));
  });
  return draw(now);
}

/** @param {unknown} error */
function lose(error) {
  if (!(error instanceof Problem && error.status === 404)) return explain(error);
  if (backToTheTournament()) return;
  if (game)
    return deadEnd(t("You are no longer at this table"), t("You left it, or the host removed you or made it private."));
  const advice = t("The link is wrong, or the game is private. Ask the host for its invitation link.");
  deadEnd(t("No such game"), advice, !session() && signInLink());
}
