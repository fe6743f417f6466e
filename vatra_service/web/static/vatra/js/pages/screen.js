// The game for a whole room. It is always a spectator, whoever is signed in on its browser.

import { drawScene } from "../ending/draw.js";
import { calledOff, debtPanel, winnersMoment } from "../ending/outcome.js";
import { newestRematch } from "../ending/rematch.js";
import { raceScene } from "../ending/verdict.js";
import { felt } from "../game/felt.js";
import { reconnect } from "../game/follow.js";
import { code, qrCode } from "../game/invitation.js";
import { company, readiness } from "../game/lobby.js";
import { prompt } from "../game/prompts.js";
import { fireOverlay } from "../game/race.js";
import { present } from "../game/scenes.js";
import { clock, game } from "../game/state.js";
import { handHeading } from "../game/table.js";
import { addressOf, get } from "../lib/api.js";
import { penaltyList } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { explain, heading } from "../lib/page.js";
import { soundSwitch } from "../lib/sounds.js";
import { fill, t } from "../lib/words.js";

/** @import {ServerView, Update} from "vatra-api" */
/** @import {Scene} from "../ending/pace.js" */

const OUTCOME_STAYS_MS = 8000;

let anonymous = false;
let playingAt = -Infinity;

get("/server", { anonymous: true })
  .then((/** @type {ServerView} */ server) => {
    anonymous = !server.login_required && new URLSearchParams(location.search).has("code");
    return present((scene) => [picture(scene), corner()], { anonymous, censor });
  })
  .catch(explain);

/**
 * @param {Update} update
 * @returns {Update}
 */
function censor({ events, more, game: view }) {
  const hidden = events.flatMap((event) => (event.type === "card_passed" ? [{ ...event, card: null }] : []));
  return { events: hidden, more, game: { ...view, you: null } };
}

/** @param {Scene} scene */
function picture(scene) {
  const { hand, punishment, results } = game;
  if (scene === "outcome" || scene === "calledOff") followRematch();
  else playingAt = performance.now();
  if (scene === "lobby") return lobby();
  if (scene === "race") return raceScene(results[results.length - 1]);
  if (scene === "table" && hand) {
    const waiting = h("p.prompt", null, h("span", null, prompt(hand)), clock());
    return h("div.play", null, h("div.toolbar", null, handHeading(hand), waiting), felt(hand), fireOverlay());
  }
  if (!punishment || scene === "calledOff") return calledOff();
  if (scene === "draw") return drawScene(punishment);
  const again = h("p.faint", null, t("Another round? Tap Rematch on your phone."));
  return h("div.finale", null, h("div.stack", null, winnersMoment(punishment), again), debtPanel(punishment));
}

function lobby() {
  const site = game.join_url && h("strong", { translate: "no" }, new URL(game.join_url).host);
  return h(
    "div.gathering",
    null,
    h(
      "section.stack.way-in",
      null,
      heading(site ? t("Scan to play") : t("Waiting for the game to start")),
      site && [qrCode({ anonymous }), h("p", null, fill(t("Or go to {site} and type"), { site })), code()],
    ),
    h(
      "section.stack",
      null,
      h("h2", null, readiness()),
      company(false),
      h("div.panel", null, penaltyList(game.terms.penalties)),
    ),
  );
}

/** In place, as a new page would lose the full screen and the right to make a sound. */
function followRematch() {
  const next = newestRematch({ anonymous });
  if (!next || next.id === game.id || location.pathname.includes(next.id)) return;
  if (next.phase === "lobby" && performance.now() - playingAt < OUTCOME_STAYS_MS) return;
  history.replaceState(history.state, "", addressOf(next, "/screen"));
  reconnect();
}

function corner() {
  const onclick = () => document.documentElement.requestFullscreen();
  const offered = document.fullscreenEnabled && !document.fullscreenElement;
  return h("div.row.corner", null, offered && h("button.quiet", { onclick }, t("Full screen")), soundSwitch());
}
