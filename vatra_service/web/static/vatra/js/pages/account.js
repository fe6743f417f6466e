import { change, get, Problem } from "../lib/api.js";
import { h, submitting, theirs } from "../lib/dom.js";
import { forgetTypedName, nameField, needsAName, typedName } from "../lib/guests.js";
import { attempt, deadEnd, explain, refusal, revalidate, show } from "../lib/page.js";
import { inWords } from "../lib/refusals.js";
import { keepPlayer, session, setSession } from "../lib/session.js";
import { go } from "../lib/storage.js";
import { fill, t } from "../lib/words.js";

/** @import {PlayerView, ServerView} from "vatra-api" */
/** @import {Children} from "../lib/dom.js" */

const next = destination();
/** The form that last succeeded, and what it has to say. */
let done = { form: "", text: "" };

load().catch(explain);

async function load() {
  /** @type {ServerView} */
  const server = await get("/server", { anonymous: true });
  try {
    await revalidate();
    show(t("Account"), () => {
      const player = session()?.player;
      return player ? signedIn(player, server) : signedOut(server);
    });
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const ended = h("p.notice", { role: "status" }, t("Your session has ended. Sign in again."));
    if (error.code === "session_ended") return show(t("Account"), () => signedOut(server, ended));
    if (error.code !== "account_suspended") throw error;
    const button = h("button.primary", { onclick: () => attempt("leaving", signOut) }, t("Sign out"));
    deadEnd(t("This account is suspended"), inWords(error), button, refusal("leaving"));
  }
}

/** Where `?next=` leads, if that is on this site. */
function destination() {
  const link = document.createElement("a"); // resolves an address just as navigating to it would
  link.href = new URLSearchParams(location.search).get("next") || "about:blank";
  return link.href.startsWith(`${location.origin}/`) ? link.href : null;
}

/**
 * @param {ServerView} server
 * @param {Children} notices
 */
function signedOut(server, ...notices) {
  const register = (/** @type {object} */ fields) =>
    enter("/players", { ...fields, display_name: typedName().trim() || undefined });
  const registration = form(t("Register"), t("Create account"), register, [
    h("p.faint", null, t("An account keeps your history on every device, and can earn a rating.")),
    credentials(),
  ]);
  const closed = h("p.notice", null, t("This server takes no new accounts. Ask its staff for one."));
  return [
    h("h1", null, t("Account")),
    notices,
    h("div.columns", null, signInForm(), server.registration ? registration : closed),
  ];
}

/**
 * @param {PlayerView} player
 * @param {ServerView} server
 */
function signedIn(player, server) {
  const status = player.guest
    ? t("You are a guest, known only to this browser.")
    : fill(t("Signed in as {username}."), { username: theirs(player.username ?? "") });
  return [
    h(
      "div.row",
      null,
      h("div.who", null, h("h1", null, theirs(player.display_name)), h("p.faint", { role: "status" }, status)),
      h("a.button", { href: `/players/${player.username}` }, t("Your history")),
      next && h("a.button.primary", { href: next }, t("Continue")),
    ),
    h(
      "div.columns",
      null,
      h("div.stack", null, player.guest && server.registration && upgradeForm(), nameForm(player)),
      h("div.stack", null, player.guest ? signInForm(player) : passwordForm(player), leaving(player)),
    ),
  ];
}

/** @param {PlayerView} [guest] */
function signInForm(guest) {
  return form(t("Sign in"), t("Sign in"), (fields) => enter("/tokens", fields), [
    guest && h("p.faint", null, t("Already have an account? Your games as a guest will not move to it.")),
    usernameField(),
    passwordField(t("Password"), "password", "current-password"),
  ]);
}

function upgradeForm() {
  const upgrade = async (/** @type {Record<string, string>} */ { username, password }) => {
    const display_name = needsAName() ? typedName().trim() || username : undefined;
    keepPlayer(await change("PATCH", "/me", { username, password, display_name }));
    forgetTypedName();
    if (next) go(next, { replace: true });
  };
  return form(t("Keep your games"), t("Create account"), upgrade, [
    h("p.faint", null, t("Choose a username and a password, and your history comes with you.")),
    credentials(),
    nameField({ required: false }),
  ]);
}

/** @param {PlayerView} player */
function nameForm(player) {
  const rename = async (/** @type {object} */ fields) => {
    keepPlayer(await change("PATCH", "/me", fields));
    return t("Your name has been changed.");
  };
  const props = { name: "display_name", value: player.display_name, autocomplete: "nickname", dir: "auto" };
  return form(t("Your name"), t("Change name"), rename, [field(t("Name at the table"), props)]);
}

/** @param {PlayerView} player */
function passwordForm(player) {
  const replace = async (/** @type {object} */ fields) => {
    await change("PATCH", "/me", fields);
    return t("Your password has been changed, and your other devices are signed out.");
  };
  return form(t("Your password"), t("Change password"), replace, [
    h("input", { hidden: true, autocomplete: "username", value: player.username }), // for password managers
    passwordField(t("Present password"), "current_password", "current-password"),
    passwordField(t("New password"), "password", "new-password"),
  ]);
}

/** @param {PlayerView} player */
function leaving({ guest }) {
  const button = h(
    "button",
    { onclick: () => attempt("leaving", signOut) },
    guest ? t("Sign out for good") : t("Sign out"),
  );
  const warning = h("p.notice", null, t("A guest cannot sign back in. You will lose your seats and your history."));
  const eraseForm = h(
    "form.stack",
    { "aria-label": t("Erase account"), onsubmit: submitting((fields) => attempt("erase", () => erase(fields))) },
    h("p.notice", null, t("You leave your open games, and your name goes from all past ones. This cannot be undone.")),
    !guest && passwordField(t("Password"), "password", "current-password"),
    h("button.bad", null, t("Erase for good")),
    refusal("erase"),
  );
  return h(
    "section.panel.stack",
    null,
    h("h2", null, t("Leaving")),
    guest
      ? h("details", { key: "leaving" }, h("summary", null, t("Sign out")), h("div.stack", null, warning, button))
      : button,
    refusal("leaving"),
    h("details", null, h("summary", null, t("Erase account")), eraseForm),
  );
}

/**
 * @param {string} title
 * @param {string} action
 * @param {(fields: Record<string, string>) => Promise<string | void>} submit May give a confirmation to show.
 * @param {Children} children
 */
function form(title, action, submit, children) {
  const onsubmit = submitting((fields) =>
    attempt(title, async () => {
      done = { form: "", text: "" };
      done = { form: title, text: (await submit(fields)) ?? "" };
      for (const input of document.querySelectorAll("input")) if (input.type === "password") input.value = "";
    }),
  );
  return h(
    "form.panel.stack",
    { key: title, "aria-label": title, onsubmit },
    h("h2", null, title),
    children,
    h("button.primary", null, action),
    refusal(title),
    h("p.good.done", { role: "status" }, done.form === title && done.text),
  );
}

function credentials() {
  return [usernameField(), passwordField(t("Password (8 characters or more)"), "password", "new-password")];
}

function usernameField() {
  return field(t("Username"), {
    name: "username",
    autocomplete: "username",
    autocapitalize: "none",
    spellcheck: "false",
  });
}

/**
 * @param {string} label
 * @param {string} name
 * @param {string} autocomplete
 */
function passwordField(label, name, autocomplete) {
  return field(label, { type: "password", name, autocomplete });
}

/**
 * @param {string} label
 * @param {object} props
 */
function field(label, props) {
  return h("label", null, label, h("input", { required: true, ...props }));
}

/**
 * @param {string} path A route that gives a token.
 * @param {object} fields
 */
async function enter(path, fields) {
  setSession(await change("POST", path, fields, { anonymous: true }));
  forgetTypedName();
  go(next ?? "/", { replace: true });
}

async function signOut() {
  try {
    await change("DELETE", "/tokens/current");
  } catch (error) {
    // A token that is revoked or suspended is refused even this.
    if (!(error instanceof Problem && [401, 403].includes(error.status))) throw error;
  }
  forget();
}

/** @param {object} fields */
async function erase(fields) {
  await change("POST", "/me/erase", fields);
  forget();
}

function forget() {
  setSession(null);
  go("/", { replace: true });
}
