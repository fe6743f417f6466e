import { change, get, Problem } from "../lib/api.js";
import { h, submitting } from "../lib/dom.js";
import { attempt, deadEnd, refusal, show, start, theirs } from "../lib/page.js";
import { session, setSession } from "../lib/storage.js";

/** @import {Children} from "../lib/dom.js" */
/** @import {Player, Server} from "../lib/types.js" */

const next = destination();
/** The form that last succeeded, and what it has to say. */
let done = { form: "", text: "" };

start(async () => {
  try {
    /** @type {Server} */
    const server = await get("/server");
    if (session()) keep(await get("/me"));
    show("Account", () => {
      const player = session()?.player;
      return player ? signedIn(player, server) : signedOut(server);
    });
  } catch (error) {
    if (!(error instanceof Problem && error.code === "account_suspended")) throw error;
    const button = h("button.primary", { onclick: () => attempt("sign out", signOut) }, "Sign out");
    deadEnd("This account is suspended", error.message, button, refusal("sign out"));
  }
});

/** Where `?next=` leads, if that is on this site. */
function destination() {
  const link = document.createElement("a"); // resolves an address just as navigating to it would
  link.href = new URLSearchParams(location.search).get("next") || "about:blank";
  return link.href.startsWith(`${location.origin}/`) ? link.href : null;
}

/** @param {Server} server */
function signedOut(server) {
  const register = form("Register", "Create account", (fields) => enter("/players", fields), [
    h("p.faint", null, "An account keeps your history on every device, and can earn a rating."),
    credentials(),
  ]);
  const closed = h("p.notice", null, "This server takes no new accounts. Ask its staff for one.");
  return [h("h1", null, "Account"), h("div.columns", null, signInForm(), server.registration ? register : closed)];
}

/**
 * @param {Player} player
 * @param {Server} server
 */
function signedIn(player, server) {
  const status = player.guest ? "You are a guest, known only to this browser." : `Signed in as ${player.username}.`;
  return [
    h(
      "div.row",
      null,
      h("div.who", null, h("h1", null, theirs(player.display_name)), h("p.faint", { role: "status" }, status)),
      h("a.button", { href: `/players/${player.username}` }, "Your history"),
      next && h("a.button.primary", { href: next }, "Continue"),
    ),
    h(
      "div.columns",
      null,
      h("div.stack", null, player.guest && server.registration && upgradeForm(), nameForm(player)),
      h("div.stack", null, player.guest ? signInForm(player) : passwordForm(player), leaving(player)),
    ),
  ];
}

/** @param {Player} [guest] */
function signInForm(guest) {
  return form("Sign in", "Sign in", (fields) => enter("/tokens", fields), [
    guest && h("p.faint", null, "Already have an account? Your games as a guest will not move to it."),
    usernameField(),
    passwordField("Password", "password", "current-password"),
  ]);
}

function upgradeForm() {
  const upgrade = async (/** @type {object} */ fields) => {
    keep(await change("PATCH", "/me", fields));
    if (next) location.replace(next);
  };
  return form("Keep your games", "Create account", upgrade, [
    h("p.faint", null, "Choose a username and a password, and your history comes with you."),
    credentials(),
  ]);
}

/** @param {Player} player */
function nameForm(player) {
  const rename = async (/** @type {object} */ fields) => {
    keep(await change("PATCH", "/me", fields));
    return "Your name has been changed.";
  };
  const props = { name: "display_name", value: player.display_name, autocomplete: "nickname", dir: "auto" };
  return form("Your name", "Change name", rename, [field("Name at the table", props)]);
}

/** @param {Player} player */
function passwordForm(player) {
  const replace = async (/** @type {object} */ fields) => {
    await change("PATCH", "/me", fields);
    return "Your password has been changed, and your other devices are signed out.";
  };
  return form("Your password", "Change password", replace, [
    h("input", { hidden: true, autocomplete: "username", value: player.username }), // for password managers
    passwordField("Present password", "current_password", "current-password"),
    passwordField("New password", "password", "new-password"),
  ]);
}

/** @param {Player} player */
function leaving({ guest }) {
  const button = h("button", { onclick: () => attempt("sign out", signOut) }, guest ? "Sign out for good" : "Sign out");
  const warning = h("p.notice", null, "A guest cannot sign back in. You will lose your seats and your history.");
  const eraseForm = h(
    "form.stack",
    { "aria-label": "Erase account", onsubmit: submitting((fields) => attempt("erase", () => erase(fields))) },
    h("p.notice", null, "You leave your open games, and your name goes from all past ones. This cannot be undone."),
    !guest && passwordField("Password", "password", "current-password"),
    h("button.bad", null, "Erase for good"),
    refusal("erase"),
  );
  return h(
    "section.panel.stack",
    null,
    h("h2", null, "Leaving"),
    guest
      ? h("details", { key: "sign out" }, h("summary", null, "Sign out"), h("div.stack", null, warning, button))
      : button,
    refusal("sign out"),
    h("details", null, h("summary", null, "Erase account"), eraseForm),
  );
}

/**
 * @param {string} title
 * @param {string} action
 * @param {(fields: object) => Promise<string | void>} submit May give a confirmation to show.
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
  return [usernameField(), passwordField("Password (8 characters or more)", "password", "new-password")];
}

function usernameField() {
  return field("Username", { name: "username", autocomplete: "username", autocapitalize: "none", spellcheck: "false" });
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
  setSession(await change("POST", path, fields));
  location.replace(next ?? "/");
}

/** @param {Player} player */
function keep(player) {
  const current = session();
  if (current) setSession({ ...current, player });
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
  location.replace("/");
}
