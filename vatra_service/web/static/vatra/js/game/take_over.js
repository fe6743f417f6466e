// A lobby whose host has gone.

import { Problem, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { redraw, refusal } from "../lib/page.js";
import { t } from "../lib/words.js";
import { move } from "./moves.js";
import { adopt, game } from "./state.js";

const LOOK_EVERY_MS = 20_000;

let lookedAt = performance.now();

export function takeOverBar() {
  if (game.you && performance.now() - lookedAt > LOOK_EVERY_MS) look();
  if (!game.you?.may_take_over) return refusal("take-over");
  return h(
    "div.action-bar",
    null,
    h("p.grow", { role: "status" }, t("The host seems to have gone.")),
    refusal("take-over"),
    h("button.primary.large", { onclick: () => move("take-over", "take-over").then(look) }, t("Become the host")),
  );
}

/** No event says that the host has gone, or has come back. */
async function look() {
  lookedAt = performance.now();
  try {
    adopt(await (await send(`/games/${game.id}`)).json());
    redraw();
  } catch (error) {
    if (!(error instanceof Problem)) throw error; // the stream tells of any trouble
  }
}
