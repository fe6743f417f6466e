// What is particular to a quick table: it has no host, and does not wait long for anyone.

import { h } from "../lib/dom.js";
import { focusHeading, heading, refusal, show } from "../lib/page.js";
import { noteUnagreed, strangersButton, wasUnagreed } from "../lib/strangers.js";
import { fill, inSeconds, t } from "../lib/words.js";
import { move } from "./moves.js";
import { can, clock, game, secondsUntil } from "./state.js";

let noted = false;

/** Whether the player's seat has been freed because they did not agree. Call on each update. */
export function lostTheSeat() {
  if (!game.quick) return false;
  if (!game.you) return wasUnagreed(game);
  if (!can("agree") && wasUnagreed(game)) noteUnagreed(null);
  if (can("agree") && !noted) noteUnagreed(game); // once, so that leaving can take the note back
  noted = true;
  return false;
}

export function explainTheLostSeat() {
  noteUnagreed(null);
  show(t("Your seat was freed"), () => [
    h(
      "section.panel.narrow.stack.freed",
      null,
      heading(t("Your seat was freed")),
      h("p", null, t("You did not agree to the penalties in time, and a table of strangers does not wait.")),
      strangersButton("button.primary.large", t("Try again"), game),
      refusal("strangers"),
      h("a.button", { href: "/" }, t("Go to the home page")),
    ),
  ]);
  focusHeading();
}

export function countdown() {
  if (!game.starts_at) return t("The countdown starts when someone agrees.");
  const time = h("span.clock", { role: "timer" }, inSeconds(Math.ceil(secondsUntil(game.starts_at))));
  return fill(t("The game starts in {time}"), { time });
}

export function quickBar() {
  if (!can("agree")) return h("div.action-bar.quick", null, h("p.grow.starting", null, countdown()));
  const agree = () => move("agree", "agree", { revision: game.terms.revision });
  // The deadline is that of the first seat to be freed, so the player has at least as long as the clock says.
  return h(
    "div.action-bar.quick",
    null,
    h("p.grow", null, t("Agree in time to keep your seat."), " ", clock()),
    refusal("agree"),
    h("button.primary.large", { onclick: agree }, t("I agree to these penalties")),
  );
}
