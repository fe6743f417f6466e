// A tournament for the whole room.

import { stayAwake } from "../lib/awake.js";
import { penaltyList } from "../lib/cards.js";
import { h, labelOf, theirs } from "../lib/dom.js";
import { heading, redraw, show } from "../lib/page.js";
import { place } from "../lib/points.js";
import { t } from "../lib/words.js";
import { corner } from "../screen/corner.js";
import { code, codeToType, qrCode } from "../tournament/invitation.js";
import { organiserBar } from "../tournament/organiser.js";
import { entrants, headcount, podium } from "../tournament/people.js";
import { address, isDecided, isFinished, keepUp, roundInPlay, standings, tournament } from "../tournament/state.js";
import { tables } from "../tournament/tables.js";
import { howFar } from "../tournament/wording.js";

/** @import {PointsStanding} from "vatra-api" */

const NAMES_AT_FULL_SIZE = 20;
const SMALLEST = 0.4;

document.addEventListener("fullscreenchange", redraw);
keepUp(() => {
  stayAwake(true);
  show(tournament.name, whole);
});

function whole() {
  const manage = h("a.button", { href: address() }, t("Manage"));
  const scale = Math.max(SMALLEST, Math.min(1, Math.sqrt(NAMES_AT_FULL_SIZE / tournament.entrants.length)));
  const picture = tournament.phase === "open" ? gathering() : evening();
  return [h("div.stage", { "--scale": scale }, picture), corner(), tournament.organising && organiserBar(manage)];
}

function gathering() {
  return h(
    "div.gathering",
    null,
    h(
      "section.stack.way-in",
      null,
      h("p.table-name", null, theirs(tournament.name)),
      heading(t("Scan to play")),
      qrCode(),
      codeToType(),
    ),
    h(
      "section.stack",
      null,
      h("h2", null, headcount()),
      entrants(),
      h("div.panel", null, penaltyList(tournament.terms.penalties)),
    ),
  );
}

function evening() {
  const roundsToCome = !isFinished() && tournament.round < tournament.rounds;
  return [
    h("header", null, heading(howFar(tournament)), h("p.table-name", null, theirs(tournament.name))),
    h(
      "div.evening",
      null,
      isDecided() && podium(),
      roundInPlay() ? tables() : h("ol.names.ladder", { "aria-label": t("Standings") }, standings.map(rung)),
      roundsToCome &&
        h("aside.stack.latecomers", null, h("p", null, t("Late? Join the next round.")), qrCode(), code()),
    ),
  ];
}

/** @param {PointsStanding} standing */
function rung({ rank, player, label, points }) {
  return h("li", null, place(rank), h("span.name", null, labelOf({ ...player, label })), h("b", null, points));
}
