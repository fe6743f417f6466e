import { h } from "../lib/dom.js";
import { raceTimes } from "../lib/times.js";
import { game, nameOf, who } from "./state.js";

export function lastResult() {
  const result = game.results.at(-1);
  if (!result) return null;
  const how = result.reason === "missed" ? " never slammed" : " slammed last";
  const losersTime = result.reactions.find(({ seat }) => seat === result.loser)?.ms;
  const byLot = result.reactions.filter(({ ms }) => ms === losersTime).length > 1;
  return h(
    "section.panel.stack",
    { key: "result" },
    h("h2", null, who(result.loser), how),
    h("p.faint", null, who(result.winner), ` called Fire in hand ${result.hand}.`),
    byLot && h("p.faint", null, "Several were equally late, so the loser was drawn by lot."),
    raceTimes(result, nameOf),
  );
}
