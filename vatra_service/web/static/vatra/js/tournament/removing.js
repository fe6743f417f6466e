// The organiser removes a player, and lets them back in.

import { h, labelOf, labelText } from "../lib/dom.js";
import { announce, refusal } from "../lib/page.js";
import { ask } from "../lib/question.js";
import { fill, t } from "../lib/words.js";
import { endsWithout, tablesThatNeed } from "./consequences.js";
import { named } from "./people.js";
import { act, request } from "./state.js";

/** @import {EntrantView, TournamentView} from "vatra-api" */

/**
 * @param {TournamentView} tournament
 * @param {EntrantView} entrant
 */
export function removeButton(tournament, entrant) {
  const remove = async () => {
    const question = fill(t("Remove this player: {name}?"), { name: labelOf(entrant) });
    const ends = endsWithout(tournament, tablesThatNeed(tournament, entrant.player_id));
    const consequence = ends
      ? t("The last table cannot go on without them, so this ends the tournament.")
      : t("They keep their points, and can come back only if you let them.");
    if (await ask(question, consequence, t("Yes, remove them")))
      act("entrants", () => request("DELETE", `/players/${entrant.player_id}`));
  };
  return h(
    "button.quiet",
    { onclick: remove, "aria-label": t("Remove {name}", { name: labelText(entrant) }) },
    t("Remove"),
  );
}

/** @param {TournamentView} tournament */
export function removedPanel({ banned }) {
  const line = (/** @type {typeof banned[number]} */ player) => {
    const name = labelText(player);
    const letIn = async () => {
      await request("DELETE", `/bans/${player.player_id}`);
      announce(t("{name} can join again.", { name }));
    };
    const button = { onclick: () => act("bans", letIn), "aria-label": t("Let back in: {name}", { name }) };
    return h("li", { key: player.player_id }, named(player), h("button.quiet", button, t("Let back in")));
  };
  return (
    banned.length > 0 &&
    h(
      "section.panel.stack.removed",
      null,
      h("h2", null, t("Removed players")),
      h("p.faint", null, t("Whoever you let back in joins again on their own phone, and has their points.")),
      refusal("bans"),
      h("ul.names", null, banned.map(line)),
    )
  );
}
