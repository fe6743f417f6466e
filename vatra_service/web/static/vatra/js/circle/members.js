// A circle's people, and what a leader can do about each.

import { change } from "../lib/api.js";
import { h, labelOf, labelText } from "../lib/dom.js";
import { ownFace } from "../lib/faces.js";
import { refusal } from "../lib/page.js";
import { everything } from "../lib/paging.js";
import { ask } from "../lib/question.js";
import { session } from "../lib/session.js";
import { slice } from "../lib/store.js";
import { moment } from "../lib/wording.js";
import { fill, t, tn } from "../lib/words.js";
import { addingForm, searched, searchField } from "./people.js";
import { act, address, group, request } from "./state.js";

/** @import {CircleMember, CircleView, PointsStanding, SignInCode} from "vatra-api" */
/** @import {Child} from "../lib/dom.js" */

const MOST_AT_FIRST = 20; // on a phone, the settings are below the list

const list = slice("members", {
  whole: false,
  /** The member whose buttons are on show. */
  opened: "",
  code: /** @type {(SignInCode & {of: string}) | null} */ (null),
  /** Those in the score who are no members: they have left, or came to a table by its own link. */
  others: /** @type {PointsStanding[]} */ ([]),
});

export async function loadOthers() {
  /** @type {PointsStanding[]} */
  const standings = await everything(address("/standings?limit=100"));
  const members = new Set(group.state.circle.members.map(({ player_id }) => player_id));
  list.update({ others: standings.filter(({ player }) => !members.has(player.id)) });
}

export function othersPanel() {
  const line = (/** @type {PointsStanding} */ { player, label }) => {
    const name = labelOf({ ...player, label });
    const buttons = [removeButton(player.id, name, false), banButton(player.id, name)];
    return h("li", { key: player.id }, h("span.grow", null, name), buttons, refusal(player.id));
  };
  const lines = list.state.others.map(line);
  const title = h("h2", null, t("In the score, but not in the group"));
  return lines.length > 0 && h("section.panel.stack", { key: "others" }, title, h("ul.list.members", null, lines));
}

/** @param {CircleView} circle */
export function membersPanel(circle) {
  const { leading, member_count } = circle;
  const found = searched(circle);
  const shown = list.state.whole || found.length <= MOST_AT_FIRST ? found : found.slice(0, MOST_AT_FIRST / 2);
  const showAll = () => list.update({ whole: true });
  return h(
    "section.panel.stack",
    { key: "members" },
    h("h2", null, tn("{count} player", "{count} players", member_count)),
    leading && addingForm(),
    searchField(circle),
    found.length
      ? h(
          "ul.list.members",
          null,
          shown.map((member) => line(member, leading)),
        )
      : h("p.faint", null, t("Nobody in the group has that name.")),
    shown.length < found.length && h("button", { onclick: showAll }, t("Show all {count}", { count: found.length })),
  );
}

/** @param {CircleView} circle */
export function bannedPanel({ banned }) {
  const line = (/** @type {CircleView["banned"][number]} */ person) => {
    const onclick = () => act("bans", () => request("DELETE", `/bans/${person.player_id}`));
    const label = t("Let back in: {name}", { name: labelText(person) });
    return h(
      "li",
      { key: person.player_id },
      h("span.grow", null, labelOf(person)),
      h("button.quiet", { onclick, "aria-label": label }, t("Let back in")),
    );
  };
  return (
    banned.length > 0 &&
    h(
      "section.panel.stack",
      { key: "banned" },
      h("h2", null, t("Banned")),
      h("p.faint", null, t("Once let back in, they can join again with the group's link.")),
      h("ul.list", null, banned.map(line)),
      refusal("bans"),
    )
  );
}

/**
 * @param {CircleMember} member
 * @param {boolean} leading
 */
function line(member, leading) {
  const { player_id: id, leader, without_device } = member;
  const [own, opened] = [id === session()?.player.id, leading && list.state.opened === id];
  const toggle = () => list.update({ opened: opened ? "" : id, code: null });
  const notes = [own && t("you"), leader && t("leader"), without_device && t("added by name")].filter(Boolean);
  const props = {
    "aria-expanded": opened,
    "aria-label": t("Change: {name}", { name: labelText(member) }),
    onclick: toggle,
  };
  return h(
    "li",
    { key: id },
    ownFace(id),
    h("span.grow", null, labelOf(member), notes.length > 0 && [h("br"), h("small.faint", null, notes.join(" · "))]),
    leading && !own && h("button.quiet", props, t("Change")),
    opened && h("div.stack.actions", null, actions(member), signInCode(member), refusal(id)),
  );
}

/** @param {CircleMember} member */
function actions(member) {
  const { player_id: id, leader, without_device } = member;
  const [route, name] = [`/members/${id}`, labelOf(member)];
  const lead = async () => {
    const powers = t("A leader keeps the score sheet, and can remove people, you too, or delete the group.");
    if (leader || (await ask(fill(t("{name}: make a leader?"), { name }), powers, t("Yes, make them a leader"))))
      act(id, () => request("PATCH", route, { leader: !leader }));
  };
  const getCode = async () =>
    list.update({ code: { ...(await change("POST", address(`${route}/sign-in-code`))), of: id } });
  return h(
    "div.row",
    null,
    without_device
      ? h("button.grow", { key: "code", onclick: () => act(id, getCode) }, t("Sign in their phone"))
      : h("button.grow", { key: "lead", onclick: lead }, leader ? t("No longer a leader") : t("Make a leader")),
    removeButton(id, name, without_device),
    !without_device && banButton(id, name),
  );
}

/** @param {CircleMember} member */
function signInCode(member) {
  const { code } = list.state;
  if (!code || code.of !== member.player_id || !member.without_device) return null;
  const how = t("Whoever scans this plays as {name}, with their score. It works once, until {when}.", {
    when: moment(code.expires_at),
  });
  return h(
    "div.stack.device-code",
    { role: "status" },
    h("img.qr", { src: code.qr, alt: t("QR code that signs in") }),
    h("p.code.long", { translate: "no" }, code.code),
    h("p.faint", null, fill(how, { name: labelOf(member) })),
  );
}

/**
 * @param {string} id
 * @param {Child} name
 * @param {boolean} forGood Someone who was added by name has no phone to come back with.
 */
function removeButton(id, name, forGood) {
  const consequence = forGood
    ? t("They go from the group and from its score, for good.")
    : t("They go from the group and from its score. With its link they can join again.");
  const question = fill(t("{name}: remove from the group?"), { name });
  const onclick = async () => (await ask(question, consequence, t("Yes, remove them"))) && remove(id, false);
  return h("button", { key: "remove", onclick }, t("Remove"));
}

/**
 * @param {string} id
 * @param {Child} name
 */
function banButton(id, name) {
  const consequence = t("They go from the group and from its score, and cannot join until you let them back in.");
  const question = fill(t("Ban this player: {name}?"), { name });
  const onclick = async () => (await ask(question, consequence, t("Yes, ban them"))) && remove(id, true);
  return h("button", { key: "ban", onclick }, t("Ban"));
}

/**
 * @param {string} id
 * @param {boolean} ban
 */
function remove(id, ban) {
  return act(id, async () => {
    await request("DELETE", `/members/${id}?ban=${ban}`);
    list.update({ others: list.state.others.filter(({ player }) => player.id !== id) });
  });
}
