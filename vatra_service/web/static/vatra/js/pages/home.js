import { command, get } from "../lib/api.js";
import { cardPicture } from "../lib/cards.js";
import { h, submitting, theirs } from "../lib/dom.js";
import { face } from "../lib/faces.js";
import { ensurePlayer, nameField } from "../lib/guests.js";
import { attempt, refusal, show, signInLink, start } from "../lib/page.js";
import { session } from "../lib/session.js";
import { go } from "../lib/storage.js";
import { fill, t, tn } from "../lib/words.js";

/** @import {GameView, GameViewPage, ServerView} from "vatra-api" */

const UNFINISHED = "phase=lobby,passing,reacting,paused,naming,revealing";

start(async () => {
  /** @type {ServerView} */
  const server = await get("/server");
  const list = async (/** @type {unknown} */ allowed, /** @type {string} */ query) =>
    allowed ? /** @type {GameViewPage} */ (await get(`/games?${UNFINISHED}&${query}`)).results : [];
  const mayRead = session() || !server.login_required;
  const [own, open] = await Promise.all([list(session(), "mine=true"), list(mayRead, "limit=10")]);
  const seated = own.filter((game) => game.you?.actions.includes("leave"));

  show("", () => {
    const mayPlay = session() !== null || server.guests;
    return [
      seated.length > 0 &&
        h("section.panel.stack", { key: "own" }, h("h2", null, t("Your games in progress")), gameList(seated)),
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
 * @param {ServerView} server
 */
function hero(mayPlay, server) {
  const player = session()?.player;
  const aces = ["AS", "AH", "AC", "AD"].map((card) => cardPicture(card));
  return h(
    "section.hero",
    null,
    h("div.fan", { "aria-hidden": true }, aces),
    h("h1", null, t("Don't be last.")),
    h("p", null, t("Collect four of a kind and call Fire. The last to slam the table takes the punishment.")),
    h(
      "div.row",
      null,
      mayPlay && h("button.primary.large", { onclick: () => go("/practice") }, t("Play against bots")),
      player
        ? h("a.button", { href: `/players/${player.username}` }, t("Your history"))
        : signInLink(server.registration ? t("Sign in or register") : t("Sign in")),
    ),
  );
}

function hostPanel() {
  const open = async () => {
    await ensurePlayer();
    go(`/games/${(await command("/games")).id}`);
  };
  return h(
    "form.panel.stack",
    { key: "host", onsubmit: submitting(() => attempt("host", open)) },
    h("h2", null, t("Play with friends")),
    h("p.faint", null, t("Three to thirteen can play. You get a link to send them.")),
    nameField(),
    h("button.primary", null, t("Open a table")),
    refusal("host"),
  );
}

function codePanel() {
  const onsubmit = submitting(({ code }) => go(`/join/${encodeURIComponent(invitationIn(code))}`));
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
    { onsubmit },
    h("h2", null, t("Have a code?")),
    h("label", null, t("Code or link"), field),
    h("button", null, t("Join")),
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

/** @param {GameView[]} games */
function publicPanel(games) {
  const none = h("p.faint", null, t("No public game is on right now."));
  return h("section.panel.stack", null, h("h2", null, t("Public games")), games.length ? gameList(games) : none);
}

/** @param {GameView[]} games */
function gameList(games) {
  const line = (/** @type {GameView} */ game) => {
    const host = game.seats.find(({ seat }) => seat === game.host) ?? game.seats[0];
    const count = game.seats.length;
    const hasRoom = game.phase === "lobby" && count < game.options.max_players;
    const state =
      game.phase === "lobby"
        ? tn("{count} player, waiting", "{count} players, waiting", count)
        : tn("{count} player, playing", "{count} players, playing", count);
    return h(
      "li",
      { key: game.id },
      face(game.seats, host.seat),
      h(
        "span.grow",
        null,
        fill(t("{name}'s table"), { name: theirs(host.label) }),
        h("br"),
        h("span.faint", null, state),
      ),
      hasRoom && !game.you && !game.banned && h("a.button", { href: `/join/${game.id}` }, t("Join")),
      h("a.button", { class: game.you && "primary", href: `/games/${game.id}` }, game.you ? t("Return") : t("Watch")),
    );
  };
  return h("ul.list.tables", null, games.map(line));
}
