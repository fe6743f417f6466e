// What a leader decides for a circle, and the ways out of one.

import { change } from "../lib/api.js";
import { penaltyList } from "../lib/cards.js";
import { h, submitting } from "../lib/dom.js";
import { go } from "../lib/navigation.js";
import { NUMBERS } from "../lib/options.js";
import { refusal } from "../lib/page.js";
import { ask } from "../lib/question.js";
import { session } from "../lib/session.js";
import { asTerms, optionFields, termsFields } from "../lib/setup.js";
import { slice } from "../lib/store.js";
import { t } from "../lib/words.js";
import { groupNameField } from "./naming.js";
import { act, address, request } from "./state.js";

/** @import {CircleView} from "vatra-api" */
/** @import {Picked} from "../lib/setup.js" */

/** `done` is the place of the last change that was saved. */
const settings = slice("settings", { picked: /** @type {Picked | null} */ (null), done: "" });

/** @param {CircleView} circle */
export function leadersPanels(circle) {
  const tournament = h(
    "a.button",
    { href: `/tournaments/new?circle=${circle.id}` },
    t("Run a tournament for the group"),
  );
  return [tournament, namePanel(circle), joiningPanel(circle), termsPanel(circle)];
}

/** @param {CircleView} circle */
export function stakesPanel({ terms }) {
  return h("section.panel.stack", { key: "stakes" }, h("h2", null, t("If you are last")), penaltyList(terms.penalties));
}

/** @param {CircleView} circle */
export function leavingPanel({ members, leading, closed }) {
  const othersStay = members.some((each) => !each.without_device && each.player_id !== session()?.player.id);
  const stays = closed
    ? t("The group is closed, so you cannot come back until a leader opens it.")
    : t("You keep your points, and can join again with its link.");
  const leave = async () => {
    const consequence = othersStay ? stays : t("Nobody else in it has a phone, so nobody can open the group again.");
    if (await ask(t("Leave the group?"), consequence, t("Yes, leave"))) goHomeAfter("POST", "/leave");
  };
  const remove = async () => {
    const consequence = t(
      "Its link and its score go, for everyone and for good. Games played on phones stay in each player's history.",
    );
    if (await ask(t("Delete the group?"), consequence, t("Yes, delete it"))) goHomeAfter("DELETE", "");
  };
  return h(
    "section.panel.stack",
    { key: "leaving" },
    h("button", { onclick: leave }, t("Leave the group")),
    leading && h("button.bad", { onclick: remove }, t("Delete the group")),
    refusal("leaving"),
  );
}

/** @param {CircleView} circle */
function namePanel({ name }) {
  return h(
    "form.panel.stack",
    { key: "name", onsubmit: submitting(({ group }) => save("name", { name: group })) },
    groupNameField(name),
    h("button", null, t("Change name")),
    outcome("name", t("Saved.")),
  );
}

/** @param {CircleView} circle */
function joiningPanel({ closed }) {
  const renew = async () => {
    const consequence = t("The old link, code and QR code let nobody in any more. Everyone in the group stays in it.");
    if (await ask(t("Make a new link?"), consequence, t("Yes, make a new one"))) save("link", { new_code: true });
  };
  return h(
    "section.panel.stack",
    { key: "joining" },
    h("h2", null, t("Who may join")),
    h("p", { role: "status" }, closed ? t("Nobody: the group is closed.") : t("Whoever has the group's link.")),
    h(
      "div.row",
      null,
      h(
        "button.grow",
        { onclick: () => save("closing", { closed: !closed }) },
        closed ? t("Let people join") : t("Close the group"),
      ),
      h("button.grow", { key: "link", onclick: renew }, t("Make a new link")),
    ),
    refusal("closing"),
    outcome("link", h("a", { href: address() }, t("The new link is on the group's page."))),
  );
}

/** @param {CircleView} circle */
function termsPanel({ terms, options }) {
  return h(
    "form.panel.stack.setup",
    { key: "terms", onsubmit: submitting((fields) => save("terms", asTerms(fields, NUMBERS))) },
    termsFields(settings.state.picked ?? terms, (picked) => settings.update({ picked, done: "" })),
    optionFields(options, NUMBERS),
    h("p.faint", null, t("These are for the group's next table. Everyone still agrees before each game.")),
    h("button", null, t("Use these penalties")),
    outcome("terms", t("Saved.")),
  );
}

/**
 * @param {string} place
 * @param {import("../lib/dom.js").Child} confirmation
 */
function outcome(place, confirmation) {
  return [refusal(place), h("p.good.done", { role: "status" }, settings.state.done === place && confirmation)];
}

/**
 * @param {string} place
 * @param {object} changes
 */
function save(place, changes) {
  return act(place, async () => {
    settings.update({ done: "" });
    await request("PATCH", "", changes);
    settings.update({ done: place });
  });
}

/**
 * @param {string} method
 * @param {string} route
 */
function goHomeAfter(method, route) {
  return act("leaving", async () => {
    await change(method, address(route));
    go("/", { replace: true });
  });
}
