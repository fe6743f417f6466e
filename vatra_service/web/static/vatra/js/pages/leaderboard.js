import { PagedList } from "../history/paging.js";
import { playerLink } from "../history/wording.js";
import { h, submitting, theirs } from "../lib/dom.js";
import { attempt, refusal, show, start } from "../lib/page.js";
import { session } from "../lib/session.js";
import { t } from "../lib/words.js";

/** @import {PlayerView, Standing} from "vatra-api" */

/** @type {PagedList<Standing>} */
const standings = new PagedList("players", t("More players"), { identity: ({ player }) => player.id });
/** @type {PagedList<PlayerView>} */
const found = new PagedList("found", t("More matches"));

start(async () => {
  await Promise.all([standings.open("/leaderboard"), find(searched())]);
  show(t("Leaderboard"), () => [
    h(
      "section.panel.stack.leaderboard",
      null,
      h("h1", null, t("Leaderboard")),
      h("p.faint", null, t("A game is rated if it has no bots and no guests.")),
      finder(),
      standings.items.length ? table() : nobody(),
      standings.footer(),
    ),
  ]);
});

function searched() {
  return new URLSearchParams(location.search).get("search") ?? "";
}

/** @param {string} search Kept in the address, for Back. */
async function find(search) {
  const query = new URLSearchParams({ search });
  if (search) await found.open(`/players?${query}&limit=10`);
  history.replaceState(history.state, "", search ? `?${query}` : location.pathname);
}

function finder() {
  const onsubmit = submitting(({ search }) => attempt("search", () => find(search.trim())));
  const match = (/** @type {PlayerView} */ player) =>
    h(
      "li",
      { key: player.id },
      h("span.grow", null, playerLink(player)),
      h("span.faint", null, theirs(player.username ?? "")),
    );
  const box = h("input.grow", {
    name: "search",
    type: "search",
    value: searched(),
    dir: "auto",
    "aria-label": t("Find a player"),
    placeholder: t("Find a player"),
  });
  return h(
    "div.stack.finder",
    { role: "search" },
    h("form.row", { onsubmit }, box, h("button", null, t("Find"))),
    refusal("search"),
    h(
      "div",
      { role: "status" },
      searched() &&
        (found.items.length
          ? h("ul.list", null, found.items.map(match))
          : h("p.faint", null, t("Nobody has such a name."))),
    ),
    searched() && found.footer(),
  );
}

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
