// A tournament for the whole room.

import { stayAwake } from "../lib/awake.js";
import { penaltyList } from "../lib/cards.js";
import { h, theirs } from "../lib/dom.js";
import { heading } from "../lib/page.js";
import { place, whatDecided } from "../lib/points.js";
import { t } from "../lib/words.js";
import { corner } from "../screen/corner.js";
import { board } from "../tournament/board.js";
import { code, codeToType, loadQrCodeWhile, qrCode } from "../tournament/invitation.js";
import { organiserBar } from "../tournament/organiser.js";
import { entrants, headcount, named, podium } from "../tournament/people.js";
import { hasRoundsToCome, isDecided, roundInPlay, stillIn } from "../tournament/progress.js";
import { address, evening, showTournament, watchTournament } from "../tournament/state.js";
import { tables } from "../tournament/tables.js";
import { howFar } from "../tournament/wording.js";

/** @import {PointsStanding, TournamentView} from "vatra-api" */
/** @import {Evening} from "../tournament/state.js" */

// In em, with the gaps that tournament_screen.css leaves.
const NAME = { width: 12.5, height: 1.7 };
const RUNG = { width: 17.5, height: 2.6 };
const TABLE = { width: 14.4, frame: 3, line: 1.35 };

evening.update({ view: "whole" });
showTournament(whole);
watchTournament(() => true, stayAwake);
loadQrCodeWhile(hasRoundsToCome);

/** @param {Evening} state */
function whole(state) {
  const { tournament } = state;
  const manage = h("a.button", { href: address(tournament) }, t("Manage"));
  const picture = tournament.phase === "open" ? gathering(tournament) : rounds(state);
  return [h("div.stage", null, picture), corner(), tournament.organising && organiserBar(state, manage)];
}

/** @param {TournamentView} tournament */
function gathering(tournament) {
  return h(
    "div.gathering",
    null,
    h(
      "section.stack.way-in",
      null,
      h("p.table-name", null, theirs(tournament.name)),
      heading(t("Scan to play")),
      qrCode(),
      codeToType(tournament),
    ),
    h(
      "section.stack.joined",
      null,
      h(
        "h2",
        null,
        headcount(tournament),
        tournament.circle && [" · ", h("small.faint", null, t("Only for one group"))],
      ),
      board({ key: "entrants", items: stillIn(tournament), size: NAME, draw: entrants }),
      h("div.panel", null, penaltyList(tournament.terms.penalties)),
    ),
  );
}

/** @param {Evening} state */
function rounds({ tournament, standings, standingsAsOf }) {
  return [
    h("header", null, heading(howFar(tournament)), h("p.table-name", null, theirs(tournament.name))),
    h(
      "div.evening",
      null,
      isDecided(tournament, standingsAsOf) && podium(standings),
      roundInPlay(tournament) ? seating(tournament) : ladder(standings),
      hasRoundsToCome(tournament) &&
        h("aside.stack.latecomers", null, h("p", null, t("Late? Join the next round.")), qrCode(), code(tournament)),
    ),
  ];
}

/** @param {TournamentView} tournament */
function seating(tournament) {
  const seats = Math.max(...tournament.tables.map(({ players }) => players.length));
  return board({
    key: "tables",
    items: tournament.tables,
    size: { width: TABLE.width, height: TABLE.frame + seats * TABLE.line },
    draw: (shown) => tables(tournament, shown),
  });
}

/** @param {PointsStanding[]} standings */
function ladder(standings) {
  const rungs = standings.map(({ rank, player, label, points }, index) =>
    h(
      "li",
      { key: player.id },
      place(rank),
      h(
        "span.who",
        null,
        h("span", null, named({ ...player, label })),
        h("small.faint", null, whatDecided(standings, index)),
      ),
      h("b", null, points),
    ),
  );
  const draw = (/** @type {typeof rungs} */ shown) => h("ol.names.ladder", { "aria-label": t("Standings") }, shown);
  return board({ key: "standings", items: rungs, size: RUNG, draw });
}
