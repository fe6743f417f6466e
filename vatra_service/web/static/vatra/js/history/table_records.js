// The debts and the finished games of a circle or a tournament.

import { h, labelOf } from "../lib/dom.js";
import { csvButton } from "../lib/downloads.js";
import { PagedList } from "../lib/paging.js";
import { session } from "../lib/session.js";
import { slice } from "../lib/store.js";
import { moment } from "../lib/wording.js";
import { fill, t, tn } from "../lib/words.js";
import { debtCard, STATUSES } from "./debt.js";

/** @import {PunishmentRecord, TableRecord} from "vatra-api" */
/**
 * @typedef {object} Shown
 * @property {boolean} readsAll Whether the reader may open the games that they did not sit in.
 * @property {string} fileName What the downloads are named after.
 */

const source = slice("table-records", { path: "" });
/** @type {PagedList<PunishmentRecord>} */
const debts = new PagedList("debts", t("More debts"));
/** @type {PagedList<TableRecord>} */
const games = new PagedList("games", t("More games"));

/** @param {string} path The circle's, or the tournament's. */
export function loadTableRecords(path) {
  source.update({ path });
  return Promise.all([debts.open(`${path}/punishments?status=owed&limit=5`), games.open(`${path}/games?limit=5`)]);
}

/** @param {Shown} shown */
export function debtsPanel({ readsAll, fileName }) {
  const card = (/** @type {PunishmentRecord} */ record) => {
    const { winner, loser } = record;
    const words = record.status === "owed" ? t("{name} still owes {winner}") : t("{name} lost to {winner}");
    const title = fill(words, { name: labelOf(loser), winner: labelOf(winner) });
    const own = [winner, loser].some(({ player_id }) => player_id === session()?.player.id);
    return debtCard(record, { list: debts, title, linked: readsAll || own });
  };
  return h(
    "section.panel.stack",
    { key: "debts", "aria-label": t("Still owed") },
    h("h2", null, t("Still owed")),
    debts.items.map(card),
    debts.ready && !debts.items.length && h("p.faint", null, t("Nothing.")),
    debts.footer(),
    games.items.length > 0 && csvButton(`${source.state.path}/punishments`, `vatra-${fileName}-punishments.csv`),
  );
}

/** @param {Shown} shown */
export function gamesPanel({ readsAll, fileName }) {
  if (games.ready && !games.items.length) return null;
  return h(
    "section.panel.stack",
    { key: "games", "aria-label": t("Games") },
    h("h2", null, t("Games")),
    h(
      "ul.list.games",
      null,
      games.items.map((game) => line(game, readsAll)),
    ),
    games.footer(),
    csvButton(`${source.state.path}/games`, `vatra-${fileName}-games.csv`),
  );
}

/**
 * @param {TableRecord} game
 * @param {boolean} readsAll
 */
function line({ id, finished_at, seats, punishment, outcome }, readsAll) {
  const { winner, loser, items, status } = debts.items.find(({ game }) => game === id) ?? punishment;
  const penalties = items.reduce((sum, { count }) => sum + count, 0);
  const when = moment(finished_at);
  const facts = [
    when,
    tn("{count} player", "{count} players", seats.length),
    tn("{count} penalty", "{count} penalties", penalties),
    STATUSES[status],
  ];
  const replay = { href: `/games/${id}/hands`, "aria-label": t("Replay the game of {when}", { when }) };
  return h(
    "li",
    { key: id },
    h("p.grow", null, fill(t("{winner} beat {loser}"), { winner: labelOf(winner), loser: labelOf(loser) })),
    (readsAll || outcome) && h("a.button.quiet", replay, t("Replay")),
    h("p.faint", null, facts.filter(Boolean).join(" · ")),
  );
}
