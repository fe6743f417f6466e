// The game for a whole room. It shows what a spectator sees, whoever is signed in on its browser.

import { drawScene } from "../ending/draw.js";
import { calledOff, debtPanel, winnersMoment } from "../ending/outcome.js";
import { newestRematch } from "../ending/rematch.js";
import { raceScene } from "../ending/verdict.js";
import { felt } from "../game/felt.js";
import { company } from "../game/lobby.js";
import { prompt } from "../game/prompts.js";
import { fireOverlay } from "../game/race.js";
import { present } from "../game/scenes.js";
import { address, clock, game, spectate } from "../game/state.js";
import { handHeading } from "../game/table.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { explain, heading } from "../lib/page.js";
import { session } from "../lib/session.js";
import { soundSwitch } from "../lib/sounds.js";
import { t } from "../lib/words.js";
import { corner } from "../screen/corner.js";
import { gathering } from "../screen/gathering.js";
import { afterwardsBar, desk, deskIsOpen, lobbyBar, turnTo } from "../screen/organiser.js";

/** @import {GameView, ServerView, Update} from "vatra-api" */
/** @import {Scene} from "../ending/pace.js" */

const OUTCOME_STAYS_MS = 8000;

let anonymous = false;
let playingAt = -Infinity;

open().catch(explain);

async function open() {
  /** @type {ServerView} */
  const server = await get("/server", { anonymous: true });
  anonymous = !server.login_required && new URLSearchParams(location.search).has("code") && !(await isOrganiser());
  spectate();
  await present(whole, { anonymous, censor });
}

/** Asked without the token, as nobody else's screen should mind that its session has ended. */
async function isOrganiser() {
  const player = session()?.player;
  if (!player) return false;
  /** @type {GameView | null} */
  const view = await get(address(), { anonymous: true }).catch(() => null); // the stream tells of any trouble
  return view?.organiser?.player_id === player.id;
}

/**
 * @param {Update} update
 * @returns {Update}
 */
function censor({ events, more, game: view }) {
  const hidden = events.flatMap((event) => (event.type === "card_passed" ? [{ ...event, card: null }] : []));
  return { events: hidden, more, game: view };
}

/** @param {Scene} scene */
function whole(scene) {
  if (scene === "lobby" && deskIsOpen()) return [desk(), lobbyBar()];
  const over = scene === "outcome" || scene === "calledOff";
  const organising = game.organising && !game.tournament;
  return [
    picture(scene),
    corner(soundSwitch()),
    organising && (scene === "lobby" ? lobbyBar() : over && afterwardsBar()),
  ];
}

/** @param {Scene} scene */
function picture(scene) {
  const { hand, punishment, results } = game;
  if (scene === "outcome" || scene === "calledOff") followRematch();
  else playingAt = performance.now();
  if (scene === "lobby")
    return game.tournament
      ? h("div.narrow.stack", null, heading(t("Waiting for the game to start")), company(false))
      : gathering({ anonymous });
  if (scene === "race") return raceScene(results[results.length - 1]);
  if (scene === "table" && hand) {
    const waiting = h("p.prompt", null, h("span", null, prompt(hand)), clock());
    return h("div.play", null, h("div.toolbar", null, handHeading(hand), waiting), felt(hand), fireOverlay());
  }
  if (!punishment || scene === "calledOff") return calledOff();
  if (scene === "draw") return drawScene(punishment);
  const again = !game.tournament && h("p.faint", null, t("Another round? Tap Rematch on your phone."));
  return h("div.finale", null, h("div.stack", null, winnersMoment(punishment), again), debtPanel(punishment));
}

function followRematch() {
  const next = newestRematch({ anonymous });
  if (!next || next.id === game.id || location.pathname.includes(next.id)) return;
  if (next.phase === "lobby" && performance.now() - playingAt < OUTCOME_STAYS_MS) return;
  turnTo(next);
}
