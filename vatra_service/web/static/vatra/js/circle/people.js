// Adding someone to a circle by name, and finding someone in a large one.

import { command, Problem } from "../lib/api.js";
import { byId, h, submitting, theirs } from "../lib/dom.js";
import { LONGEST_NAME } from "../lib/guests.js";
import { announce, attempt, isBusy } from "../lib/page.js";
import { ask } from "../lib/question.js";
import { inGroupWords } from "../lib/refusals.js";
import { slice } from "../lib/store.js";
import { fill, t } from "../lib/words.js";
import { address, group, membersByName } from "./state.js";

/** @import {CircleMember, CircleView} from "vatra-api" */

const SEARCHED_FROM = 20;

/** `failed` has the names that could not be added, which the next name's attempt must not wipe off the page. */
const people = slice("people", { search: "", failed: /** @type {{name: string, problem: Problem}[]} */ ([]) });

/**
 * The field is free for the next name at once.
 * @param {(member: CircleMember) => void} [onadded]
 */
export function addingForm(onadded) {
  const onsubmit = submitting(async ({ person }) => {
    const name = person.trim();
    if (!(await isMeant(name))) return;
    Object.assign(byId("person"), { value: "" }).focus();
    people.update({ search: "", failed: people.state.failed.filter((each) => each.name !== name) });
    attempt("adding", () => add(name, onadded), { occasion: name });
  });
  const rules = { required: true, pattern: ".*\\S.*", maxlength: LONGEST_NAME, dir: "auto", autocomplete: "off" };
  const field = h("input", { id: "person", name: "person", autocapitalize: "words", ...rules });
  return [
    h(
      "form.adding",
      { onsubmit, "aria-busy": isBusy("adding") },
      h("label", null, t("Add someone by name"), field),
      h("button", { "data-eager": true }, t("Add")),
    ),
    people.state.failed.map(({ name, problem }) =>
      h(
        "p.refusal",
        { key: name, role: "alert" },
        fill(t("{name} was not added."), { name: theirs(name) }),
        " ",
        inGroupWords(problem),
      ),
    ),
  ];
}

/** @param {CircleView} circle */
export function searchField({ members }) {
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => people.update({ search: target.value });
  const field = h("input", { type: "search", value: people.state.search, oninput, dir: "auto", autocomplete: "off" });
  return (
    (members.length >= SEARCHED_FROM || people.state.search) && h("label", { key: "search" }, t("Find a name"), field)
  );
}

/** @param {CircleView} circle */
export function searched(circle) {
  return membersByName(circle).filter(({ label }) => matches(label, people.state.search));
}

/**
 * Parts of a name in any order, whatever their case and accents.
 * @param {string} name
 * @param {string} search
 */
export function matches(name, search) {
  return plain(search)
    .split(/\s+/)
    .every((part) => plain(name).includes(part));
}

/** @param {string} text */
function plain(text) {
  return text
    .normalize("NFKD")
    .replace(/\p{Mn}/gu, "")
    .toLowerCase()
    .replace(/đ|dj/g, "d");
}

/**
 * Typing a name again is usually a slip, which would split that person's score in two.
 * @param {string} name
 */
function isMeant(name) {
  if (!group.state.circle.members.some(({ display_name }) => plain(display_name) === plain(name))) return true;
  const question = fill(t("{name} is already in the group"), { name: theirs(name) });
  return ask(question, t("Is this another person with the same name?"), t("Yes, add another"));
}

/**
 * @param {string} name
 * @param {(member: CircleMember) => void} [onadded]
 */
async function add(name, onadded) {
  try {
    /** @type {CircleMember} */
    const member = await command(address("/members"), { display_name: name });
    const { circle } = group.state;
    const members = [...circle.members.filter(({ player_id }) => player_id !== member.player_id), member];
    onadded?.(member);
    group.update({ circle: { ...circle, members, member_count: members.length } });
    announce(t("Added: {name}", { name }));
  } catch (error) {
    if (!(error instanceof Problem) || error.code === "session_ended") throw error;
    people.update({ failed: [...people.state.failed, { name, problem: error }] });
  }
}
