// The game page's last part: everything after a race.

import { witnessTheDeck } from "../ending/commitment.js";
import { drawScene } from "../ending/draw.js";
import { keepingInTheBar, keepingPanel, showTheLinkOnceJoined } from "../ending/keeping.js";
import { calledOff, debtPanel, waysOn, winnersMoment } from "../ending/outcome.js";
import { sceneOf } from "../ending/pace.js";
import { followTheRematch, rematchBar } from "../ending/rematch.js";
import { tallyPanel } from "../ending/tally.js";
import { tellTheDraw } from "../ending/telling.js";
import { racePanel, raceScene } from "../ending/verdict.js";
import { emoteRow, floatingEmotes } from "../game/emotes.js";
import { returnBar } from "../game/tournament.js";
import { h } from "../lib/dom.js";

/** @import {State} from "../game/state.js" */

const view = (/** @type {State} */ state) => [picture(state), floatingEmotes(state)];

export const views = { race: view, draw: view, outcome: view, calledOff: view };

export function startEffects() {
  witnessTheDeck();
  tellTheDraw();
  followTheRematch();
  showTheLinkOnceJoined();
}

/** @param {State} state */
function picture(state) {
  const { game } = state;
  const { punishment } = game;
  const scene = sceneOf(state);
  if (scene === "race") return raceScene(state);
  if (scene === "draw" && punishment) return [drawScene(state, punishment), racePanel(state)];
  const bar = game.tournament ? returnBar(state) : rematchBar(state, keepingInTheBar(state));
  if (!punishment || scene === "calledOff")
    return [calledOff(game), h("div.narrow.stack", null, keepingPanel(state), tallyPanel(state), waysOn(game)), bar];
  return [
    winnersMoment(game, punishment),
    h(
      "div.columns",
      null,
      h("div.stack", null, emoteRow(state), debtPanel(game, punishment)),
      h("div.stack", null, keepingPanel(state), tallyPanel(state), racePanel(state), waysOn(game)),
    ),
    bar,
  ];
}
