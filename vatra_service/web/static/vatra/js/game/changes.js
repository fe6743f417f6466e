// What the host has changed since the player last agreed.

import { SUITS, suitSign } from "../lib/cards.js";
import { h, theirs } from "../lib/dom.js";
import { recall, rememberHere } from "../lib/storage.js";
import { language, t } from "../lib/words.js";
import { facts } from "./options.js";
import { can, game } from "./state.js";

/** @import {GameView} from "vatra-api" */
/** @import {Child} from "../lib/dom.js" */
/** @typedef {Pick<GameView, "id" | "options" | "visibility" | "terms"> & {language: string}} Setup */

const AGREED = "vatra.agreed";

export function whatChanged() {
  const { id, options, visibility, terms } = game;
  /** @type {Setup | null} */
  const before = recall(AGREED)?.id === id ? recall(AGREED) : null;
  const same = before?.terms.revision === terms.revision;
  if (!same && !(before && can("agree"))) rememberHere(AGREED, { id, options, visibility, terms, language });
  if (same || !before || !can("agree")) return null;

  const [was, is] = [before.terms.penalties, terms.penalties];
  const reworded = Object.values(SUITS).filter((suit) => before.language === language && was[suit] !== is[suit]);
  const oldFacts = facts(before);
  const lines = [
    reworded.length === Object.keys(SUITS).length
      ? h("li", null, t("All four penalties are new."))
      : reworded.map((suit) => change(suitSign(suit), theirs(was[suit]), theirs(is[suit]))),
    facts(game).map(
      ([label, value], index) => value !== oldFacts[index][1] && change(label, oldFacts[index][1], value),
    ),
  ];
  const title = h("strong", null, t("The host changed the terms. Read them and agree again."));
  return h("div.notice.changes", null, title, h("ul", null, lines));
}

/**
 * @param {Child} subject
 * @param {Child} was
 * @param {Child} is
 */
function change(subject, was, is) {
  return h("li", null, subject, " ", h("del", null, was), " → ", h("ins", null, is));
}
