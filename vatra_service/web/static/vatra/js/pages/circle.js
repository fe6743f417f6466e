// A circle's lasting link: the way in for a newcomer, and the table, the scores and the debts for a member.

import { asTapped, cardGameList, refusedPanel } from "../circle/card_games.js";
import { offerToJoin } from "../circle/joining.js";
import { keepSending, outbox } from "../circle/outbox.js";
import { loadQrCodeOf, waysToShare } from "../circle/sharing.js";
import { allTimePanel, loadStandings, tonightPanel } from "../circle/standings.js";
import { address, group, loadCircle, notAMember, refreshOnReturn } from "../circle/state.js";
import { loadTournaments, tablePanel } from "../circle/table.js";
import { debtsPanel, gamesPanel, loadTableRecords } from "../history/table_records.js";
import { param, setParams } from "../lib/address.js";
import { ignoreRefusal } from "../lib/api.js";
import { h, theirs } from "../lib/dom.js";
import { heading, show, start } from "../lib/page.js";
import { PagedList } from "../lib/paging.js";
import { watch } from "../lib/store.js";
import { notYou } from "../lib/switching.js";
import { t, tn } from "../lib/words.js";

/** @import {CardScore, CircleView} from "vatra-api" */

/** @type {PagedList<CardScore>} */
const cardScores = new PagedList("real_cards", t("More games"));

start(async () => {
  if (!(await loadCircle())) return param("code") ? offerToJoin(param("code")) : notAMember();
  await loadRecords();
  show(group.state.circle.name, () => picture(group.state.circle));
  loadQrCodeOf(() => !group.state.circle.closed && group.state.circle);
  // So that a bookmark, or the address copied from the browser, is the lasting link.
  watch(
    () => group.state.circle.code,
    (code) => setParams({ code }),
  );
  // The score sheet may have been left before all was saved.
  keepSending(() => outbox().every(({ problem }) => problem) && loadRecords().catch(ignoreRefusal));
  refreshOnReturn(loadRecords);
});

function loadRecords() {
  return Promise.all([
    loadStandings("tonight"),
    loadStandings("all"),
    loadTableRecords(address()),
    cardScores.open(address("/scores?limit=5")),
    loadTournaments().catch(ignoreRefusal),
  ]);
}

/** @param {CircleView} circle */
function picture(circle) {
  const { name, member_count, leading } = circle;
  const shown = { readsAll: leading, fileName: "group" };
  const [alone, inviting] = [member_count === 1, invitePanel(circle)];
  return [
    h(
      "header.row",
      null,
      h(
        "div.grow",
        null,
        heading(theirs(name)),
        h("p.faint", null, tn("A group of {count} player", "A group of {count} players", member_count)),
      ),
      h("a.button", { href: address("/people") }, leading ? t("Manage") : t("People")),
    ),
    notYou(),
    tablePanel(circle),
    refusedPanel(),
    h(
      "div.columns",
      null,
      h("div.stack", null, alone && inviting, tonightPanel(), allTimePanel()),
      h("div.stack", null, debtsPanel(shown), !alone && inviting, gamesPanel(shown), realCardsPanel()),
    ),
  ];
}

/** @param {CircleView} circle */
function invitePanel(circle) {
  if (circle.closed) return null;
  return h(
    "section.panel.stack",
    { key: "invite" },
    h("h2", null, t("The group's link")),
    h("p.faint", null, t("It stays the same from week to week. Whoever has it can join.")),
    waysToShare(circle),
  );
}

function realCardsPanel() {
  const games = asTapped(cardScores.items, outbox());
  const title = t("Games with real cards");
  return (
    games.length > 0 &&
    h(
      "section.panel.stack",
      { key: "cards", "aria-label": title },
      h("h2", null, title),
      cardGameList(games),
      cardScores.footer(),
    )
  );
}
