// What the home page shows, beside its paged lists.

import { slice } from "../lib/store.js";

/** @import {CircleView, GameView} from "vatra-api" */

export const home = slice("home", {
  seatedAt: /** @type {GameView[]} */ ([]),
  rematch: /** @type {{of: string, lobby: GameView} | null} */ (null),
  circles: /** @type {CircleView[]} */ ([]),
  allCircles: false,
  /** Null until the server has answered. */
  publicTables: /** @type {GameView[] | null} */ (null),
  /** As typed for "Host without playing". */
  tableName: "",
});
