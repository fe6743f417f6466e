import { PagedList } from "../history/paging.js";
import { playerLink } from "../history/wording.js";
import { h } from "../lib/dom.js";
import { show, start } from "../lib/page.js";
import { session } from "../lib/storage.js";

/** @import {Standing} from "../history/types.js" */

/** @type {PagedList<Standing>} */
const standings = new PagedList("players");

start(async () => {
  await standings.open("/leaderboard");
  show("Leaderboard", () => [
    h(
      "section.panel.stack.leaderboard",
      null,
      h("h1", null, "Leaderboard"),
      h("p.faint", null, "A game is rated if it has no bots and no guests."),
      standings.items.length ? table() : nobody(),
      standings.footer(),
    ),
  ]);
});

function nobody() {
  return [
    h("p", null, "Nobody has a rating yet. Finish a game with friends who all have accounts, and be the first."),
    h("a.button.primary", { href: "/" }, "Open a table"),
  ];
}

function table() {
  const heads = [h("th", null, "Rank"), h("th", null, "Player"), h("th.number", null, "Rating")];
  return h(
    "table",
    null,
    h("thead", null, h("tr", null, heads, h("th.number", null, "Games"))),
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
    h("th", { scope: "row" }, playerLink(player), own && [" ", h("span.tag", null, "you")]),
    h("td.number.rating", null, rating),
    h("td.number", null, games),
  );
}
