import { witnessDeck } from "../ending/commitment.js";
import { drawScene } from "../ending/draw.js";
import { calledOff, debtPanel, waysOn, winnersMoment } from "../ending/outcome.js";
import { rematchBar } from "../ending/rematch.js";
import { racePanel, raceScene } from "../ending/verdict.js";
import { lobby } from "../game/lobby.js";
import { explainTheLostSeat, lostTheSeat } from "../game/quick.js";
import { present } from "../game/scenes.js";
import { game } from "../game/state.js";
import { shortcut, table } from "../game/table.js";
import { returnBar, tournamentLobby, wasLeftOut } from "../game/tournament.js";
import { h } from "../lib/dom.js";

/** @import {Scene} from "../ending/pace.js" */

addEventListener("keydown", shortcut);
present(picture, { until: () => lostTheSeat() || wasLeftOut() }).then(
  (lost) => lost && game.quick && explainTheLostSeat(),
);

/** @param {Scene} scene */
function picture(scene) {
  const { hand, punishment, results } = game;
  witnessDeck();
  if (scene === "lobby") return game.tournament ? tournamentLobby() : lobby();
  if (scene === "table" && hand) return [table(hand)];
  if (scene === "race") return [raceScene(results[results.length - 1])];
  if (scene === "draw" && punishment) return [drawScene(punishment), racePanel()];
  const bar = game.tournament ? returnBar() : rematchBar();
  if (!punishment || scene === "calledOff") return [calledOff(), h("div.narrow", null, waysOn()), bar];
  return [
    winnersMoment(punishment),
    h("div.columns", null, debtPanel(punishment), h("div.stack", null, racePanel(), waysOn())),
    bar,
  ];
}
