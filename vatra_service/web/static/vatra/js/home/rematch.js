// A rematch that waits for a player who has gone back to the home page.

import { command, get, ignoreRefusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { go } from "../lib/navigation.js";
import { attempt, refusal } from "../lib/page.js";
import { tableName } from "../lib/tables.js";
import { t } from "../lib/words.js";
import { home } from "./state.js";

/** @import {GameView} from "vatra-api" */

export async function findWaitingRematch() {
  try {
    /** @type {GameView[]} */
    const [last] = (await get("/games?mine=true&phase=finished&limit=1")).results;
    if (!last?.rematch || !last.you?.actions.includes("rematch")) return;
    /** @type {GameView} */
    const lobby = await get(`/invitations/${last.code}`);
    if (lobby.id === last.rematch && lobby.awaited.length && !lobby.you && !lobby.banned)
      home.update({ rematch: { of: last.id, lobby } });
  } catch (error) {
    ignoreRefusal(error);
  }
}

/** @param {NonNullable<typeof home.state.rematch>} rematch */
export function rematchPanel({ of, lobby }) {
  const sit = async () => {
    const { id } = await command(`/games/${of}/rematch`);
    go(`/games/${id}`);
  };
  return h(
    "section.panel.stack",
    { key: "rematch" },
    h("h2", null, t("A rematch is waiting for you")),
    h(
      "div.row",
      null,
      h("p.grow", null, tableName(lobby)),
      h("button.primary", { onclick: () => attempt("rematch", sit) }, t("Rematch")),
    ),
    refusal("rematch"),
  );
}
