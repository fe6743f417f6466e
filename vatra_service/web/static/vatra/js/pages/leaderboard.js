import { PagedList } from "../history/paging.js";
import { playerLink } from "../history/wording.js";
import { h } from "../lib/dom.js";
import { show, start } from "../lib/page.js";
import { session } from "../lib/session.js";
import { t } from "../lib/words.js";

/** @import {Standing} from "vatra-api" */

/** @type {PagedList<Standing>} */
const standings = new PagedList("players", t("More players"));

start(async () => {
  await standings.open("/leaderboard");
  show(t("Leaderboard"), () => [
    h(
      "section.panel.stack.leaderboard",
      null,
      h("h1", null, t("Leaderboard")),
      h("p.faint", null, t("A game is rated if it has no bots and no guests.")),
      standings.items.length ? table() : nobody(),
      standings.footer(),
    ),
  ]);
});

function nobody() {
  return [
    h("p", null, t("Nobody has a rating yet. Finish a game with friends who all have accounts, and be the first.")),
    h("a.button.primary", { href: "/" }, t("Open a table")),
  ];
}

function table() {
  const heads = [h("th", null, t("Rank")), h("th", null, t("Player")), h("th.number", null, t("Rating"))];
  return h(
    "table",
    null,
    h("thead", null, h("tr", null, heads, h("th.number", null, t("Games")))),
    h("tbody", null, standings.items.map(line)),
  );
}

/** @param {Standing} standing */
function line({ rank, player, rating, games }) {
  const own = player.id === session()?.player.id;
  return h(
    "tr",
    { class: own && "own" },
    h("td", null, h("span.place", { class: rank <= 3 && `medal-${rank}` }, rank)),
    h("th", { scope: "row" }, playerLink(player), own && [" ", h("span.tag", null, t("you"))]),
    h("td.number.rating", null, rating),
    h("td.number", null, games),
  );
}
