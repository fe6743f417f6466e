// Who is playing with real cards. The phone remembers them for next time.

import { h, labelOf } from "../lib/dom.js";
import { ownFace } from "../lib/faces.js";
import { recall, remember } from "../lib/storage.js";
import { t, tn } from "../lib/words.js";
import { addingForm, searched, searchField } from "./people.js";
import { address, group, membersByName } from "./state.js";

/** @import {CircleMember, CircleView} from "vatra-api" */

const [FEWEST, MOST] = [3, 13];

/**
 * Until somebody has chosen, it is everyone, if they fit at a table.
 * @param {CircleView} circle
 */
export function lineupOf(circle) {
  const [members, chosen] = [membersByName(circle), recall(storageKey())];
  if (!chosen) return members.length <= MOST ? members : [];
  return members.filter(({ player_id }) => chosen.includes(player_id));
}

/** @param {CircleView} circle */
export function isReady(circle) {
  const { length } = lineupOf(circle);
  return Boolean(recall(storageKey())) && FEWEST <= length && length <= MOST;
}

/**
 * @param {CircleView} circle
 * @param {() => void} done
 */
export function lineupChooser(circle, done) {
  const playing = lineupOf(circle).map(({ player_id }) => player_id);
  const fits = FEWEST <= playing.length && playing.length <= MOST;
  const box = (/** @type {CircleMember} */ member) => {
    const { player_id: id } = member;
    const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => choose(id, target.checked);
    const input = h("input", { type: "checkbox", checked: playing.includes(id), onchange });
    return h("label.check", { key: id }, input, ownFace(id), h("span.name", null, labelOf(member)));
  };
  const start = () => {
    if (!fits) return;
    remember(storageKey(), playing);
    done();
  };
  return [
    h(
      "section.panel.stack",
      { key: "lineup" },
      h("h2", null, t("Who is playing?")),
      addingForm(({ player_id }) => choose(player_id, true)),
      searchField(circle),
      circle.members.length > MOST &&
        h("button.quiet", { onclick: () => remember(storageKey(), []) }, t("Untick everyone")),
      h("div.lineup", { role: "group", "aria-label": t("Who is playing?") }, searched(circle).map(box)),
    ),
    h(
      "div.action-bar",
      { key: "lineup-bar" },
      h(
        "p.grow",
        { role: "status" },
        tn("{count} player", "{count} players", playing.length),
        !fits && [h("br"), t("Three to thirteen can play.")],
      ),
      h("button.primary.large", { "aria-disabled": !fits, onclick: start }, t("Keep score")),
    ),
  ];
}

/**
 * @param {string} id
 * @param {boolean} plays
 */
function choose(id, plays) {
  const others = lineupOf(group.state.circle).flatMap(({ player_id }) => (player_id === id ? [] : player_id));
  remember(storageKey(), plays ? [...others, id] : others);
}

function storageKey() {
  return `vatra.lineup${address()}`;
}
