import {
  cameWithACode,
  codeForm,
  followLink,
  registrationForm,
  signInForm,
  upgradeForm,
  withoutTheGames,
} from "../account/entering.js";
import { next } from "../account/forms.js";
import { leaving, nameForm, otherDevice, ownData, passwordForm, signOut } from "../account/settings.js";
import { loadTokens, tokenPanels } from "../account/tokens.js";
import { get, Problem } from "../lib/api.js";
import { h, labelOf, theirs } from "../lib/dom.js";
import { attempt, deadEnd, explain, refusal, revalidate, show } from "../lib/page.js";
import { inWords } from "../lib/refusals.js";
import { session } from "../lib/session.js";
import { fill, t } from "../lib/words.js";

/** @import {PlayerView, ServerView} from "vatra-api" */
/** @import {Children} from "../lib/dom.js" */

load().catch(explain);
addEventListener("hashchange", () => location.reload());

async function load() {
  await followLink();
  /** @type {ServerView} */
  const server = await get("/server", { anonymous: true });
  try {
    await revalidate();
    if (session()) await loadTokens();
    show(t("Account"), () => {
      const player = session()?.player;
      return player ? signedIn(player, server) : signedOut(server);
    });
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const notice = (/** @type {Children} */ ...words) => h("p.notice", { role: "status" }, words);
    if (error.code === "session_ended")
      return show(t("Account"), () => signedOut(server, notice(t("Your session has ended. Sign in again."))));
    if (error.code === "members_only") return show(t("Account"), () => signedOut(server, notice(inWords(error)), true));
    if (error.code !== "account_suspended") throw error;
    const button = h("button.primary", { onclick: () => attempt("leaving", signOut) }, t("Sign out"));
    deadEnd(t("This account is suspended"), inWords(error), button, refusal("leaving"));
  }
}

/**
 * @param {ServerView} server
 * @param {Children[number]} [notice]
 * @param {boolean} [guest] Whether there is one here, who may do nothing else.
 */
function signedOut(server, notice, guest = false) {
  const closed = h("p.notice", null, t("This server takes no new accounts. Ask its staff for one."));
  const ways = [signInForm(guest), codeForm(guest)];
  return [
    h("h1", null, t("Account")),
    notice,
    withoutTheGames(),
    h(
      "div.columns",
      null,
      h("div.stack", null, cameWithACode() ? ways.reverse() : ways),
      server.registration ? registrationForm() : closed,
    ),
  ];
}

/**
 * @param {PlayerView} player
 * @param {ServerView} server
 */
function signedIn(player, server) {
  const { guest } = player;
  const status = guest
    ? t("You are a guest, known only to this browser.")
    : fill(t("Signed in as {username}."), { username: theirs(player.username ?? "") });
  const first = guest
    ? [server.registration && upgradeForm(), signInForm(true)]
    : [passwordForm(player), nameForm(player)];
  return [
    h(
      "div.row",
      null,
      h("div.who", null, h("h1", null, labelOf(player)), h("p.faint", { role: "status" }, status)),
      h("a.button", { href: `/players/${player.username}` }, t("Your history")),
      next && h("a.button.primary", { href: next }, t("Continue")),
    ),
    withoutTheGames(),
    h(
      "div.columns",
      null,
      h("div.stack", null, cameWithACode() && codeForm(guest), first, guest && !cameWithACode() && codeForm(guest)),
      h("div.stack", null, guest && nameForm(player), otherDevice(), ownData(player), leaving(player)),
    ),
    tokenPanels(),
  ];
}
