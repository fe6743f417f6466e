// Who has joined, and who has won.

import { confetti, crowned } from "../lib/cheers.js";
import { h, labelOf } from "../lib/dom.js";
import { ownFace } from "../lib/faces.js";
import { place, whatDecided } from "../lib/points.js";
import { t, tn } from "../lib/words.js";

/** @import {EntrantView, PointsStanding, TournamentView} from "vatra-api" */
/** @import {Child} from "../lib/dom.js" */

const MOST_ON_THE_PODIUM = 6;

/** @param {TournamentView} tournament */
export function headcount(tournament) {
  const count = tournament.counts.entrants;
  return count ? tn("{count} player has joined", "{count} players have joined", count) : t("Nobody has joined yet.");
}

/** @param {Parameters<typeof labelOf>[0] & {guest: boolean}} someone */
export function named(someone) {
  return [h("span.name", null, labelOf(someone)), someone.guest && h("small.guest", null, t("guest"))];
}

/**
 * @param {EntrantView[]} listed
 * @param {(entrant: EntrantView) => Child} [control]
 */
export function entrants(listed, control) {
  const line = (/** @type {EntrantView} */ entrant) =>
    h(
      "li",
      { key: entrant.player_id },
      ownFace(entrant.player_id, entrant.agreed ? "calm" : "thinking"),
      named(entrant),
      !entrant.agreed && h("small.faint", null, t("reading…")),
      control?.(entrant),
    );
  return h("ul.names.entrants", null, listed.map(line));
}

/**
 * Those who are level share a step.
 * @param {PointsStanding[]} standings
 */
export function podium(standings) {
  const placed = standings.filter(({ rank, games }) => rank <= 3 && games > 0);
  if (!placed.length || placed.length > MOST_ON_THE_PODIUM) return null;
  const step = (/** @type {number} */ rank) => {
    const level = placed.filter((each) => each.rank === rank);
    const tieBreak = level.length > 0 && whatDecided(standings, standings.indexOf(level[0]));
    return (
      level.length > 0 &&
      h(
        "li",
        { class: `rank-${rank}`, "--level": level.length },
        h("span.heads", null, level.map(head)),
        level.map(({ player, label }) => h("strong.name", null, labelOf({ ...player, label }))),
        tieBreak && h("small", null, tieBreak),
        h("span.step", null, place(rank), tn("{count} point", "{count} points", level[0].points)),
      )
    );
  };
  return h("div.podium", null, confetti(), h("ol", { "aria-label": t("Podium") }, [1, 2, 3].map(step)));
}

/** @param {PointsStanding} standing */
function head({ rank, player }) {
  return rank === 1 ? crowned(ownFace(player.id, "glad")) : ownFace(player.id, "glad");
}
