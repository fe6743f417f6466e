// A table before its first hand. Each sees first what they came to do: the host invites, and a friend agrees.

import { tallyPanel } from "../ending/tally.js";
import { h, theirs } from "../lib/dom.js";
import { heading, refusal } from "../lib/page.js";
import { organisedBy, quickTableName } from "../lib/tables.js";
import { t } from "../lib/words.js";
import { termsHaveChanged } from "./changes.js";
import { circleRow } from "./circle.js";
import { clock } from "./clocks.js";
import { emoteRow } from "./emotes.js";
import { invitePanel } from "./invitation.js";
import { arrange } from "./moves.js";
import { optionsPanel } from "./options.js";
import { readiness, startButton } from "./readiness.js";
import { seatsPanel } from "./seats.js";
import { can, isHosting } from "./selectors.js";
import { agreeButton, termsPanel } from "./terms.js";

/** @import {State} from "./state.js" */

/** @param {State} state */
export function lobby(state) {
  const { game } = state;
  if (game.quick) return quickLobby(state);
  const hosting = isHosting(game);
  const [inviting, terms, tally] = [invitePanel(state), termsPanel(state), tallyPanel(state)];
  const seats = seatsPanel(game, emoteRow(state));
  const title = hosting ? t("Your table") : t("Waiting for the game to start");
  const [first, second] = hosting ? [inviting, terms] : [terms, inviting];
  // In a rematch the friends know the way and the terms, so the score comes first, unless the terms are new.
  const columns =
    tally && !can(game, "agree")
      ? [
          [tally, seats],
          [terms, inviting],
        ]
      : [[first, tally, seats], [second]];
  return [
    h(
      "header",
      null,
      heading(game.name ? theirs(game.name) : title),
      game.organiser && h("p.faint", null, organisedBy(game)),
    ),
    h(
      "div.columns",
      null,
      h("div.stack", null, columns[0], circleRow(state)),
      h("div.stack", null, columns[1], optionsPanel(state)),
    ),
    hosting ? hostsBar(state) : guestsBar(state),
  ];
}

/** @param {State} state */
function hostsBar(state) {
  const status = h("p.grow.readiness", { role: "status" }, readiness(state));
  return h("div.action-bar", null, status, refusal("start"), startButton(state.game));
}

/**
 * It stays in view, so that nobody who has scrolled away holds the table up unawares.
 * @param {State} state
 */
function guestsBar(state) {
  const { game } = state;
  if (!game.you) return null;
  const asked = termsHaveChanged(game) ? t("The terms are new.") : t("The game waits until you agree.");
  const status = game.you.may_take_over
    ? t("The host seems to have gone.")
    : can(game, "agree")
      ? asked
      : readiness(state);
  const takeOver = { class: !can(game, "agree") && "primary", onclick: () => arrange("agree", "POST", "/take-over") };
  return h(
    "div.action-bar.quick",
    null,
    h("p.grow.readiness", { role: "status" }, status),
    refusal("agree"),
    game.you.may_take_over && h("button.large", takeOver, t("Become the host")),
    agreeButton(game),
  );
}

/**
 * It has no host, and does not wait long for anyone.
 * @param {State} state
 */
function quickLobby(state) {
  const { game } = state;
  const goal = t("Collect four of a kind and call Fire. The last to slam the table takes the punishment.");
  const status = can(game, "agree")
    ? h("p.grow", null, t("Agree in time to keep your seat."), " ", clock(state, game.you?.agree_by))
    : h("p.grow.starting", null, readiness(state));
  return [
    h("header", null, heading(quickTableName()), h("p.faint", null, goal)),
    h(
      "div.columns",
      null,
      termsPanel(state),
      h(
        "div.stack",
        null,
        seatsPanel(game, !can(game, "agree") && emoteRow(state)),
        game.options.traveling_card && optionsPanel(state),
      ),
    ),
    h("div.action-bar.quick", null, status, refusal("agree"), agreeButton(game)),
  ];
}
