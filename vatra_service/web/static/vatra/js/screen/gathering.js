// The big screen's lobby: the way in, and who has come.

import { code, qrCode } from "../game/invitation.js";
import { company, readiness } from "../game/lobby.js";
import { game } from "../game/state.js";
import { penaltyList } from "../lib/cards.js";
import { h, theirs } from "../lib/dom.js";
import { heading } from "../lib/page.js";
import { fill, t } from "../lib/words.js";

/** @param {{anonymous?: boolean}} options */
export function gathering(options) {
  return h(
    "div.gathering",
    null,
    wayIn(options),
    h(
      "section.stack",
      null,
      h("h2", null, readiness()),
      company(false),
      h("div.panel", null, penaltyList(game.terms.penalties)),
    ),
  );
}

/** @param {{anonymous?: boolean}} [options] */
export function wayIn(options) {
  const site = game.join_url && h("strong", { translate: "no" }, new URL(game.join_url).host);
  return h(
    "section.stack.way-in",
    null,
    game.name && h("p.table-name", null, theirs(game.name)),
    heading(site ? t("Scan to play") : t("Waiting for the game to start")),
    site && [qrCode(options), h("p", null, fill(t("Or go to {site} and type"), { site })), code()],
  );
}
