// What comes after a game.

import { command } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { attempt, refusal } from "../lib/page.js";
import { can, game, path, withCode } from "./state.js";

/** @type {Record<string, string>} */
const WHY_ABORTED = {
  stalemate: "Three hands in a row ended without a Fire.",
  abandoned: "Everyone left or stopped playing.",
  idle: "Nothing happened in the lobby for an hour.",
  staff: "The server's staff stopped it.",
};

export function abortedPage() {
  return [
    h(
      "div.narrow.stack",
      null,
      h("h1", { tabindex: -1 }, "This game was called off"),
      h("p", null, WHY_ABORTED[game.abort_reason ?? ""], " It counts for nobody."),
      afterwards(),
    ),
  ];
}

export function afterwards() {
  if (game.phase !== "finished" && game.phase !== "aborted") return null;
  const rematch = () =>
    attempt("rematch", async () => location.assign(`/games/${(await command(`${path}/rematch`)).id}`));
  const username = game.you && game.seats.find(({ seat }) => seat === game.you?.seat)?.username;
  return h(
    "section.panel.stack",
    { key: "afterwards" },
    can("rematch") && h("button.primary.large", { onclick: rematch }, game.rematch ? "Join the rematch" : "Rematch"),
    can("rematch") && h("p.faint", null, "A rematch is played for the same penalties."),
    !game.you &&
      game.rematch &&
      h("a.button.primary", { href: `/join/${game.code ?? game.rematch}` }, "Follow to the rematch"),
    refusal("rematch"),
    h(
      "div.row",
      null,
      game.hand && h("a.button.grow", { href: `${path}/hands${withCode}` }, "Replay the hands"),
      username
        ? h("a.button.grow", { href: `/players/${username}` }, "Your history")
        : h("a.button.grow", { href: "/" }, "Home"),
    ),
  );
}
