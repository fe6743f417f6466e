// What the organiser can do on the big screen. It keeps out of the room's way until it is asked for.

import { linkToCopy } from "../game/invitation.js";
import { readiness, seatsPanel, startButton, termsPanel } from "../game/lobby.js";
import { optionsPanel } from "../game/options.js";
import { adopt, game } from "../game/state.js";
import { addressOf, command, Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { reconnect } from "../lib/follow.js";
import { attempt, redraw, refusal } from "../lib/page.js";
import { t } from "../lib/words.js";
import { wayIn } from "./gathering.js";

/** @import {GameView} from "vatra-api" */

/** The table whose desk is open, so that the next one begins clean. */
let arranging = "";

export function deskIsOpen() {
  return game.organising && arranging === game.id;
}

/** A host's lobby, beside the way in. */
export function desk() {
  return h(
    "div.desk",
    null,
    h("div.stack.entrance", null, wayIn(), linkToCopy()),
    h("div.stack", null, seatsPanel(true), termsPanel(true), optionsPanel(true)),
  );
}

export function lobbyBar() {
  const open = deskIsOpen();
  const toggle = () => {
    arranging = open ? "" : game.id;
    redraw();
    if (open) scrollTo(0, 0);
    else document.querySelector(".desk > :last-child")?.scrollIntoView({ block: "nearest" });
  };
  return h(
    "div.action-bar.organising",
    null,
    open && h("p.grow.readiness", { role: "status" }, readiness()),
    refusal("start"),
    h(
      "div.row",
      null,
      h("button", { "aria-expanded": open, onclick: toggle }, open ? t("Done") : t("Set up the table")),
      startButton(),
    ),
  );
}

/** Once the players have called a rematch, that is the next table, and the screen follows it. */
export function afterwardsBar() {
  const next = h("button.primary", { onclick: () => attempt("next", openNext) }, t("Open the next table"));
  return h(
    "div.action-bar.organising",
    null,
    refusal("next"),
    h(
      "div.row",
      null,
      h("a.button", { href: "/" }, t("Home")),
      game.rematch ? h("p", { role: "status" }, t("A rematch is open.")) : next,
    ),
  );
}

/**
 * In place, as a new page would lose the full screen and the right to make a sound.
 * @param {GameView} next
 */
export function turnTo(next) {
  history.replaceState(history.state, "", addressOf(next, "/screen"));
  reconnect();
}

/** Empty, and otherwise like this one. */
async function openNext() {
  const { name, visibility, options, terms } = game;
  const setup = { seat: false, name: name ?? "", visibility, options };
  const penalties = terms.plan ? { plan: terms.plan } : { penalties: terms.penalties };
  const next = await command("/games", { ...setup, ...penalties }).catch((error) => {
    if (!(error instanceof Problem && (error.code === "plan_not_allowed" || error.errors.length))) throw error;
    return command("/games", setup); // the server no longer allows them, and its default stands in
  });
  turnTo(next);
  adopt(next);
}
