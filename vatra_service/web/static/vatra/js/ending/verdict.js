// Who called, how the race went, and why its loser lost.

import { wasLockedOut } from "../game/race.js";
import { faceOf, game, isYou, who } from "../game/state.js";
import { cardRow } from "../lib/cards.js";
import { h } from "../lib/dom.js";
import { heading } from "../lib/page.js";
import { inOrder, raceFigures, raceLanes } from "../lib/times.js";
import { fill, t } from "../lib/words.js";
import { commitmentCheck } from "./commitment.js";
import { skip } from "./pace.js";

/** @import {Result} from "vatra-api" */

/** @param {Result} result */
export function raceScene(result) {
  const { winner } = result;
  const cards = game.hand?.number === result.hand && game.hand.fire?.cards;
  const onwards = game.punishment
    ? game.you && h("button", { onclick: skip }, t("On to the punishment"))
    : h("p.faint", null, t("The next hand is coming."));
  return h(
    "div.scene.race-scene",
    null,
    h("header.call", null, faceOf(winner, "glad"), heading(whoCalled(winner)), cards && cardRow(cards)),
    h("div.panel.running", null, raceLanes(result, game.seats)),
    h("footer.stack.why", null, h("p", { role: "status" }, why(result)), onwards),
  );
}

/** The last race again, for those who come late or want to argue. */
export function racePanel() {
  const result = game.results.at(-1);
  if (!result) return null;
  const rule = t(
    "Each device times its own player, from showing Fire to the press. That time is counted, within an allowance of {ms} ms for the connection and any delay of the server's own. “With lag” is the time that the server saw.",
    { ms: game.options.lag_allowance_ms },
  );
  return h(
    "section.panel.stack.last-race",
    { key: "race" },
    h("h2", null, whoCalled(result.winner)),
    raceLanes(result, game.seats),
    h("p", null, why(result)),
    h(
      "details",
      null,
      h("summary", null, t("How was this decided?")),
      h("div.stack", null, h("p.faint", null, rule), raceFigures(result, game.seats), commitmentCheck()),
    ),
  );
}

/** @param {number} seat */
function whoCalled(seat) {
  return isYou(seat) ? t("You called Fire!") : fill(t("{name} called Fire!"), { name: who(seat) });
}

/** @param {Result} result */
function why(result) {
  const reasons = [
    whyLast(result),
    isYou(result.loser) && wasLockedOut() && t("You pressed too early, which locked you out."),
  ];
  return [...reasons, whyPunished(result)].map((reason) => reason && h("span", null, reason, " "));
}

/** @param {Result} result */
function whyLast(result) {
  const [last, nextToLast] = inOrder(result).reverse();
  const [yours, name] = [isYou(result.loser), who(result.loser)];
  if (result.by_chance) return fill(t("Several were equally late, so lots were drawn: {name} loses."), { name });
  if (last.ms === null) return yours ? t("You never slammed.") : fill(t("{name} never slammed."), { name });
  const ms = last.ms - (nextToLast.ms ?? 0);
  return yours
    ? t("You slammed last, by {ms} ms.", { ms })
    : fill(t("{name} slammed last, by {ms} ms.", { ms }), { name });
}

/** @param {Result} result */
function whyPunished({ loser }) {
  const target = game.options.losses_to_end;
  if (target === 1) return null;
  const losses = game.seats[loser].losses;
  if (game.punishment?.by_chance)
    return t("The game was cut short, so lots were drawn among those who lost most hands.");
  if (game.punishment && losses < target) return t("The game was cut short, so whoever lost most hands is punished.");
  return t("That is loss {losses} of {target}.", { losses, target });
}
