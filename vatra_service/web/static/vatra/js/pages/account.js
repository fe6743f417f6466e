import { arrivalQuestion, earlierGuestsPanel } from "../account/arriving.js";
import { cameWithACode, codeForm, followLink, registrationForm, signInForm, upgradeForm } from "../account/entering.js";
import { next } from "../account/forms.js";
import { leaving, nameForm, otherDevice, ownData, passwordForm, privacyForm, signOut } from "../account/settings.js";
import { loadTokens, tokenPanels } from "../account/tokens.js";
import { get, Problem } from "../lib/api.js";
import { h, labelOf, theirs } from "../lib/dom.js";
import { attempt, explain, homeLink, refusal, revalidate, show } from "../lib/page.js";
import { inWords } from "../lib/refusals.js";
import { session, setSession } from "../lib/session.js";
import { notYou } from "../lib/switching.js";
import { fill, t } from "../lib/words.js";

/** @import {PlayerView, ServerView} from "vatra-api" */
/** @import {Child} from "../lib/dom.js" */

load().catch(explain);
addEventListener("hashchange", () => location.reload());

async function load() {
  const refused = await revalidate()
    .then(loadOwn)
    .then(() => null, aboutTheSession);
  if (refused?.code === "session_ended") setSession(null);
  await followLink();
  /** @type {Pick<ServerView, "registration">} */
  const server = await get("/server", { anonymous: true }).catch(carryOnIfThrottled);
  show(t("Account"), () => [arrivalQuestion() || picture(server, refused)]);
}

function loadOwn() {
  return session() && loadTokens();
}

/** @param {unknown} error */
function aboutTheSession(error) {
  if (error instanceof Problem && ["session_ended", "members_only", "account_suspended"].includes(error.code))
    return error;
  throw error;
}

/**
 * Other people's reading must not keep anyone from signing in.
 * @param {unknown} error
 */
function carryOnIfThrottled(error) {
  if (error instanceof Problem && error.status === 429) return { registration: true };
  throw error;
}

/**
 * @param {Pick<ServerView, "registration">} server
 * @param {Problem | null} refused Why the server turns away whoever was signed in here.
 */
function picture(server, refused) {
  const player = session()?.player;
  // Whoever opened the link is not the player who is signed in, and must be offered nothing of that account's.
  if (player && cameWithACode())
    return [h("h1", null, t("Sign in")), h("div.narrow.stack", null, codeForm(), notYou(), homeLink())];
  if (refused?.code === "account_suspended") return suspended(refused);
  if (player && !refused) return signedIn(player, server);
  const why =
    refused?.code === "session_ended" ? t("Your session has ended. Sign in again.") : refused && inWords(refused);
  return signedOut(server, why && h("p.notice", { role: "status" }, why));
}

/** @param {Problem} problem */
function suspended(problem) {
  return h(
    "section.panel.narrow.stack",
    null,
    h("h1", null, t("This account is suspended")),
    h("p", null, inWords(problem)),
    h("button.primary", { onclick: () => attempt("leaving", signOut) }, t("Sign out")),
    refusal("leaving"),
    homeLink(),
  );
}

/**
 * @param {Pick<ServerView, "registration">} server
 * @param {Child} notice
 */
function signedOut(server, notice) {
  const closed = h("p.notice", null, t("This server takes no new accounts. Ask its staff for one."));
  const ways = [signInForm(), codeForm()];
  return [
    h("h1", null, t("Account")),
    notice,
    h(
      "div.columns",
      null,
      h("div.stack", null, cameWithACode() ? ways.reverse() : ways),
      h("div.stack", null, earlierGuestsPanel(), server.registration ? registrationForm() : closed),
    ),
  ];
}

/**
 * @param {PlayerView} player
 * @param {Pick<ServerView, "registration">} server
 */
function signedIn(player, server) {
  const { guest } = player;
  const status = guest
    ? t("You are a guest, known only to this browser.")
    : fill(t("Signed in as {username}."), { username: theirs(player.username ?? "") });
  const first = guest
    ? [server.registration && upgradeForm(), signInForm(), codeForm()]
    : [passwordForm(player), nameForm(player)];
  return [
    h(
      "div.row",
      null,
      h("div.who", null, h("h1", null, labelOf(player)), h("p.faint", { role: "status" }, status)),
      h("a.button", { href: `/players/${player.username}` }, t("Your history")),
      next && h("a.button.primary", { href: next }, t("Continue")),
    ),
    h(
      "div.columns",
      null,
      h("div.stack", null, notYou(), first, earlierGuestsPanel()),
      h(
        "div.stack",
        null,
        guest && nameForm(player),
        privacyForm(player),
        otherDevice(),
        ownData(player),
        leaving(player),
      ),
    ),
    tokenPanels(),
  ];
}
