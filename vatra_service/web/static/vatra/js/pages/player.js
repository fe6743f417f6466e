import { debts, loadDebts } from "../history/debts.js";
import { games, loadGames } from "../history/games.js";
import { loadOpponents, opponents } from "../history/opponents.js";
import { loadStatistics, statistics } from "../history/statistics.js";
import { day } from "../history/wording.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { segment, show, start, theirs } from "../lib/page.js";
import { session } from "../lib/storage.js";

/** @import {Player} from "../lib/types.js" */

start(async () => {
  const path = `/players/${segment(1)}`;
  /** @type {Player} */
  const player = await get(path);
  await Promise.all([loadDebts, loadStatistics, loadOpponents, loadGames].map((load) => load(path)));
  const own = session()?.player.id === player.id;

  show(player.display_name, () => [
    h(
      "header",
      null,
      h("h1", null, theirs(player.display_name)),
      h("p.faint", null, player.username, player.guest && " · guest", ` · joined ${day(player.joined_at)}`),
      !own && h("p.faint", null, "Private games count in the totals, but are listed only if you sat in them."),
    ),
    debts(own),
    statistics(),
    h("div.records", null, opponents(), games(player.username)),
  ]);
});
