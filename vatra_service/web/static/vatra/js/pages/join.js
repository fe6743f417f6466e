// The page behind an invitation: /join/ and a code, or the id of a public game.

import { command, get, Problem } from "../lib/api.js";
import { h, submitting } from "../lib/dom.js";
import { ensurePlayer, nameField } from "../lib/guests.js";
import { attempt, counted, deadEnd, refusal, segment, show, signInLink, start, theirs } from "../lib/page.js";
import { session } from "../lib/storage.js";

/** @import {Game, Server} from "../lib/types.js" */

const invitation = segment(1);
// Unlike decodeURIComponent, this unescapes a mangled link without throwing.
const code = new URLSearchParams(`code=${invitation}`).get("code");
const byId = /^[0-9a-f-]{36}$/i.test(invitation);

async function load() {
  /** @type {Server} */
  const server = await get("/server");
  if (server.login_required && !session()) return invite(server, null);
  try {
    /** @type {Game} */
    const game = await get(byId ? `/games/${invitation}` : `/invitations/${invitation}`);
    if (game.you) return location.replace(`/games/${game.id}`);
    if (!turnAway(game)) invite(server, game);
  } catch (error) {
    if (!(error instanceof Problem && error.status === 404)) throw error;
    deadEnd("This link leads nowhere", "No game has that code. Check it, or ask the host to send the link again.");
  }
}

/**
 * Says what to do if there is no seat to be had.
 * @param {Game} game
 */
function turnAway(game) {
  const look = (/** @type {string} */ text) =>
    h("a.button.primary", { href: `/games/${game.id}${game.code ? `?code=${game.code}` : ""}` }, text);
  if (game.phase === "finished" || game.phase === "aborted") {
    deadEnd(
      "This game is over",
      "If the players call a rematch, this same link will lead to it.",
      look("See how it ended"),
    );
  } else if (game.phase !== "lobby") {
    deadEnd(
      "This game has started",
      "You can watch it. If there is a rematch, this same link will get you a seat.",
      look("Watch"),
    );
  } else if (game.seats.length >= game.options.max_players) {
    deadEnd(
      "This table is full",
      "Ask the host to make room and open this link again, or watch the game.",
      look("Watch"),
    );
  } else {
    return false;
  }
  return true;
}

/**
 * @param {Server} server
 * @param {Game | null} game Null while the server will not show it.
 */
function invite(server, game) {
  const host = game?.seats.find(({ seat }) => seat === game.host);
  show("Join a table", () => {
    const player = session()?.player;
    return [
      h(
        "form.panel.narrow.stack.invitation",
        { onsubmit: submitting(({ name }) => attempt("join", () => join(name))) },
        h("h1", null, host ? [theirs(host.display_name), " invites you to Vatra"] : "You are invited to Vatra"),
        h("p", null, "Collect four of a kind and call Fire. The last to slam the table takes the punishment."),
        game &&
          h(
            "p.faint",
            null,
            `${counted(game.seats.length, "seat is", "seats are")} taken. You will see the penalties before you agree to them.`,
          ),
        !player && server.guests && nameField(),
        (player || server.guests) &&
          h(
            "button.primary.large",
            null,
            player ? h("span", null, "Join as ", theirs(player.display_name)) : "Join the table",
          ),
        refusal("join"),
        player?.guest && signInLink("Change name or sign in"),
        !player && signInLink(server.guests ? "I have an account" : "Sign in to join"),
      ),
    ];
  });
  document.querySelector("input")?.focus();
}

/** @param {string} name */
async function join(name) {
  await ensurePlayer(name);
  try {
    const game = await (byId ? command(`/games/${invitation}/join`) : command("/games/join", { code }));
    location.replace(`/games/${game.id}`);
  } catch (error) {
    if (!(error instanceof Problem && ["table_full", "wrong_phase", "not_found"].includes(error.code))) throw error;
    await load(); // the table has changed since this page was drawn
  }
}

start(load);
