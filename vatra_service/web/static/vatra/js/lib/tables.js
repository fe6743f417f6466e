// What a table is called, and whose it is.

import { labelOf, theirs } from "./dom.js";
import { session } from "./session.js";
import { fill, t } from "./words.js";

/** @import {GameView} from "vatra-api" */

/**
 * A quick table is nobody's.
 * @param {GameView} game
 */
export function keeperOf({ seats, host, organiser }) {
  return seats.find(({ seat }) => seat === host) ?? organiser;
}

/** @param {GameView} game */
export function tableName(game) {
  if (game.name) return theirs(game.name);
  const keeper = keeperOf(game);
  return keeper ? fill(t("{name}'s table"), { name: labelOf(keeper) }) : quickTableName();
}

/** Members are matched only with members. */
export function quickTableName() {
  return session()?.player.member ? t("A table of members") : t("A table of strangers");
}

/** @param {Pick<GameView, "organiser">} game Or a tournament. */
export function organisedBy({ organiser }) {
  return organiser && fill(t("Organised by {name}"), { name: labelOf(organiser) });
}
