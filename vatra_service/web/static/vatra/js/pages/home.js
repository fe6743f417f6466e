import { command, get } from "../lib/api.js";
import { cardPicture } from "../lib/cards.js";
import { h, submitting } from "../lib/dom.js";
import { ensurePlayer, nameField } from "../lib/guests.js";
import { attempt, counted, refusal, show, signInLink, start, theirs } from "../lib/page.js";
import { session } from "../lib/storage.js";

/** @import {Game, Page, Server} from "../lib/types.js" */

const UNFINISHED = "phase=lobby,passing,reacting,paused,naming,revealing";

start(async () => {
  /** @type {Server} */
  const server = await get("/server");
  const list = async (/** @type {unknown} */ allowed, /** @type {string} */ query) =>
    allowed ? /** @type {Page<Game>} */ (await get(`/games?${UNFINISHED}&${query}`)).results : [];
  const mayRead = session() || !server.login_required;
  const [own, open] = await Promise.all([list(session(), "mine=true"), list(mayRead, "limit=10")]);
  const seated = own.filter((game) => game.you?.actions.includes("leave"));

  show("", () => {
    const mayPlay = session() !== null || server.guests;
    return [
      seated.length > 0 &&
        h("section.panel.stack", { key: "own" }, h("h2", null, "Your games in progress"), gameList(seated)),
      hero(mayPlay, server),
      h(
        "div.columns",
        null,
        mayPlay && hostPanel(),
        h("div.stack", null, codePanel(), mayRead && publicPanel(open.filter((game) => !game.you))),
      ),
    ];
  });
});

/**
 * @param {boolean} mayPlay
 * @param {Server} server
 */
function hero(mayPlay, server) {
  const player = session()?.player;
  return h(
    "section.hero",
    null,
    h(
      "div.fan",
      { "aria-hidden": true },
      ["AS", "AH", "AC", "AD"].map((card) => cardPicture(card)),
    ),
    h("h1", null, "Don't be last."),
    h(
      "p",
      null,
      "Pass cards to the left until someone holds four of a kind and calls Fire. The last to slam the table takes the punishment.",
    ),
    h(
      "div.row",
      null,
      mayPlay && h("button.primary.large", { onclick: () => attempt("bots", playBots) }, "Play against bots"),
      player
        ? h("a.button", { href: `/players/${player.username}` }, "Your history")
        : signInLink(server.registration ? "Sign in or register" : "Sign in"),
    ),
    refusal("bots"),
  );
}

async function playBots() {
  await ensurePlayer(/** @type {HTMLInputElement | null} */ (document.querySelector("input[name=name]"))?.value);
  const path = `/games/${(await command("/games")).id}`;
  for (const level of ["easy", "normal", "normal"]) await command(`${path}/bots`, { level });
  await command(`${path}/start`);
  location.assign(path);
}

function hostPanel() {
  const open = async (/** @type {string} */ name) => {
    await ensurePlayer(name);
    location.assign(`/games/${(await command("/games")).id}`);
  };
  return h(
    "form.panel.stack",
    { key: "host", onsubmit: submitting(({ name }) => attempt("host", () => open(name))) },
    h("h2", null, "Play with friends"),
    h("p.faint", null, "Three to thirteen can play. You get a link to send them."),
    !session() && nameField(),
    h("button.primary", null, "Open a table"),
    refusal("host"),
  );
}

function codePanel() {
  const go = submitting(({ code }) => location.assign(`/join/${encodeURIComponent(invitationIn(code))}`));
  const field = h("input", {
    name: "code",
    required: true,
    pattern: ".*\\w.*",
    autocapitalize: "characters",
    autocomplete: "off",
    spellcheck: "false",
  });
  return h(
    "form.panel.stack",
    { onsubmit: go },
    h("h2", null, "Have a code?"),
    h("label", null, "Code or link", field),
    h("button", null, "Join"),
  );
}

/**
 * The code or game id in what was pasted: an invitation, the address of a table, or the code alone.
 * @param {string} text
 */
function invitationIn(text) {
  const link = text.match(/[?&]code=([\w-]+)/) ?? text.match(/\/(?:join|games)\/([\w-]+)/);
  return link?.[1] ?? text.replace(/\W/g, "");
}

/** @param {Game[]} games */
function publicPanel(games) {
  const none = h("p.faint", null, "No public game is on right now.");
  return h("section.panel.stack", null, h("h2", null, "Public games"), games.length ? gameList(games) : none);
}

/** @param {Game[]} games */
function gameList(games) {
  const line = (/** @type {Game} */ game) => {
    const host = game.seats.find(({ seat }) => seat === game.host) ?? game.seats[0];
    const waiting = game.phase === "lobby";
    const hasRoom = waiting && game.seats.length < game.options.max_players;
    return h(
      "li",
      { key: game.id },
      h(
        "span.grow",
        null,
        theirs(host.display_name),
        "'s table",
        h("br"),
        h("span.faint", null, `${counted(game.seats.length, "player")}, ${waiting ? "waiting" : "playing"}`),
      ),
      hasRoom && !game.you && h("a.button", { href: `/join/${game.id}` }, "Join"),
      h("a.button", { class: game.you && "primary", href: `/games/${game.id}` }, game.you ? "Return" : "Watch"),
    );
  };
  return h("ul.list", null, games.map(line));
}
