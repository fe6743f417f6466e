// The player's circles, and making one from nothing.

import { askForAName } from "../circle/naming.js";
import { command, get, ignoreRefusal } from "../lib/api.js";
import { h, theirs } from "../lib/dom.js";
import { ensurePlayer, nameField } from "../lib/guests.js";
import { go } from "../lib/navigation.js";
import { attempt, refusal } from "../lib/page.js";
import { inGroupWords } from "../lib/refusals.js";
import { t, tn } from "../lib/words.js";
import { home } from "./state.js";

/** @import {CircleView} from "vatra-api" */

const SHOWN_AT_FIRST = 3;

/** They are read again when the page comes back into sight, as a table may have opened. */
export function followCircles() {
  const load = async () => home.update({ circles: (await get("/circles?members=false&limit=100")).results });
  document.addEventListener("visibilitychange", () => document.hidden || load().catch(ignoreRefusal));
  return load();
}

/**
 * Every circle that has a table, and then the newest others.
 * @param {CircleView[]} circles
 * @param {boolean} all
 */
export function circlesToShow(circles, all) {
  const busy = circles.filter(({ table }) => table);
  const ordered = [...busy, ...circles.filter(({ table }) => !table)];
  return all ? ordered : ordered.slice(0, Math.max(SHOWN_AT_FIRST, busy.length));
}

/** @param {typeof home.state} state */
export function circlesPanel({ circles, allCircles }) {
  const shown = circlesToShow(circles, allCircles);
  const showAll = () => home.update({ allCircles: true });
  return (
    shown.length > 0 &&
    h(
      "section.panel.stack.groups",
      { "aria-label": t("Your groups") },
      h("h2", null, t("Your groups")),
      h("ul.list.tables", null, shown.map(line)),
      refusal("groups"),
      shown.length < circles.length &&
        h("button", { onclick: showAll }, t("Show all {count}", { count: circles.length })),
    )
  );
}

export function newCirclePanel() {
  return h(
    "section.panel.stack",
    { key: "new-group" },
    h("h2", null, t("Every week, or with real cards")),
    h("p.faint", null, t("A group has a lasting link and score, and a score sheet for real cards.")),
    h("button", { onclick: offerToMake }, t("Start a group")),
    refusal("new-group"),
  );
}

/** @param {CircleView} circle */
function line({ id, name, member_count, table, table_phase }) {
  const isOpen = table_phase === "lobby";
  const sitDown = async () => {
    const game = await command(`/circles/${id}/table`);
    go(`/games/${game.id}`);
  };
  const state = isOpen
    ? h("strong.good", null, t("A table is open."))
    : h(
        "span.faint",
        null,
        table ? t("A game is being played.") : tn("{count} player", "{count} players", member_count),
      );
  return h(
    "li",
    { key: id },
    h("span.grow", null, theirs(name), h("br"), state),
    h(
      "span.row",
      null,
      isOpen &&
        h(
          "button.primary",
          { onclick: () => attempt("groups", sitDown, { words: inGroupWords }) },
          t("Join the table"),
        ),
      h("a.button", { href: `/circles/${id}` }, t("Go to the group")),
    ),
  );
}

async function offerToMake() {
  const name = await askForAName(t("Start a group"), t("Start it"), { fields: nameField() });
  const make = async () => {
    await ensurePlayer();
    go(`/circles/${(await command("/circles", { name })).id}`);
  };
  if (name) attempt("new-group", make);
}
