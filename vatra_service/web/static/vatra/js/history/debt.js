// One unsettled punishment, with its Settle buttons for whoever may use them.

import { command, get, Problem } from "../lib/api.js";
import { suitSign } from "../lib/cards.js";
import { byId, h, theirs } from "../lib/dom.js";
import { attempt, refusal } from "../lib/page.js";
import { settleButtons } from "../lib/settling.js";
import { drawn } from "../lib/store.js";
import { day, playerLink } from "../lib/wording.js";
import { fill, t } from "../lib/words.js";

/** @import {GameView, PunishmentRecord} from "vatra-api" */
/** @import {Child} from "../lib/dom.js" */
/** @typedef {import("../lib/paging.js").PagedList<PunishmentRecord>} Debts */

/** @type {Record<string, string>} */
export const STATUSES = { owed: t("owed"), served: t("served"), forgiven: t("forgiven") };

/**
 * @param {PunishmentRecord} record
 * @param {object} shown
 * @param {Debts} shown.list That holds the record, and gets the settled one.
 * @param {boolean} shown.owing Whether the player in question is its loser.
 * @param {Set<string>} shown.namesakes
 * @param {Child} [shown.tag]
 */
export function debt(record, { list, owing, namesakes, tag }) {
  const name = playerLink(owing ? record.winner : record.loser, namesakes);
  return debtCard(record, { list, tag, title: fill(owing ? t("To {name}") : t("By {name}"), { name }) });
}

/**
 * @param {PunishmentRecord} record
 * @param {{list: Debts, title: Child, tag?: Child, linked?: boolean}} shown `linked` if the reader may open its game.
 */
export function debtCard(record, { list, title, tag, linked = true }) {
  const { game, status } = record;
  const when = day(record.created_at);
  return h(
    "article.debt.stack",
    { key: game },
    h(
      "div.row",
      null,
      tag,
      h("h3.grow", null, title),
      linked ? h("a.faint", { href: `/games/${game}` }, when) : h("span.faint", null, when),
    ),
    h("ul", null, record.items.filter(({ count }) => count > 0).map(penalty)),
    record.may_settle && settleButtons((as) => attempt(game, () => settle(record, as, list))),
    status !== "owed" &&
      h(
        "p.good",
        { id: `settled-${game}`, tabindex: -1 },
        status === "served" ? t("Settled: served.") : t("Settled: forgiven."),
      ),
    refusal(game),
  );
}

/** @param {PunishmentRecord[]} records */
export function partiesTo(records) {
  return records.flatMap(({ winner, loser }) => [winner, loser]);
}

/** @param {PunishmentRecord["items"][number]} item */
function penalty({ suit, text, count }) {
  return h("li", null, suitSign(suit), h("span.grow", null, theirs(text)), h("span.count", null, `× ${count}`));
}

/**
 * @param {PunishmentRecord} record
 * @param {string} status
 * @param {Debts} list
 */
async function settle(record, status, list) {
  const { game } = record;
  const keep = (/** @type {GameView} */ { punishment }) =>
    list.replace((each) => each.game === game, {
      ...record,
      status: punishment?.status ?? record.status,
      may_settle: false,
    });
  try {
    keep(await command(`/games/${game}/punishment/settle`, { status }));
  } catch (error) {
    if (error instanceof Problem && error.code === "already_settled") keep(await get(`/games/${game}`));
    throw error;
  }
  await drawn();
  byId(`settled-${game}`)?.focus();
}
