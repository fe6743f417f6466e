// What is on at a circle now: its table, and its tournaments.

import { command, get } from "../lib/api.js";
import { h, theirs } from "../lib/dom.js";
import { go } from "../lib/navigation.js";
import { refusal } from "../lib/page.js";
import { slice } from "../lib/store.js";
import { t } from "../lib/words.js";
import { act, address, group } from "./state.js";

/** @import {CircleView, TournamentView} from "vatra-api" */

const running = slice("circle-tournaments", { tournaments: /** @type {TournamentView[]} */ ([]) });

export async function loadTournaments() {
  /** @type {{results: TournamentView[]}} */
  const { results } = await get("/tournaments?limit=10&view=small");
  const { id } = group.state.circle;
  running.update({ tournaments: results.filter(({ circle, phase }) => circle === id && phase !== "finished") });
}

/** @param {CircleView} circle */
export function tablePanel({ table, table_phase, leading }) {
  const onclick = () => act("table", sitDown);
  const [state, ...ways] = !table
    ? [
        t("Whoever in the group taps here sits at the same table."),
        h("button.primary.large", { onclick }, t("Open a table")),
      ]
    : table_phase === "lobby"
      ? [t("A table is open."), h("button.primary.large", { onclick }, t("Join the table"))]
      : [
          t("A game is being played."),
          h("a.button.primary.large", { href: `/games/${table}` }, t("Go to the game")),
          h("button", { onclick }, t("Open another table")),
        ];
  const tournament = (/** @type {TournamentView} */ { id, name }) =>
    h("a.button", { key: id, href: `/tournaments/${id}` }, h("span", null, t("Tournament:"), " ", theirs(name)));
  return h(
    "section.panel.stack.group-table",
    { class: table && "open" },
    h("p", null, state),
    h(
      "div.row",
      null,
      ways,
      leading && h("a.button", { key: "sheet", href: address("/score-sheet") }, t("Play with real cards")),
    ),
    refusal("table"),
    running.state.tournaments.map(tournament),
  );
}

async function sitDown() {
  go(`/games/${(await command(address("/table"))).id}`);
}
