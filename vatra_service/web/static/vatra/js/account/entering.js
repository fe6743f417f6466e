// The ways to become someone: a password, a code, or a new account. A guest who signs in may bring their games.

import { change, Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { forgetTypedName, nameField, needsAName, typedName } from "../lib/guests.js";
import { attempt, redraw, revalidate } from "../lib/page.js";
import { inWords } from "../lib/refusals.js";
import { keepPlayer, session, setSession } from "../lib/session.js";
import { go } from "../lib/storage.js";
import { t } from "../lib/words.js";
import { credentials, field, form, next, passwordField, usernameField } from "./forms.js";

/** @import {Session} from "vatra-api" */

const WITH_A_CODE = t("Sign in with a code");

let linkedCode = "";
let bringGames = true;
/** @type {Session | null} Signed in, but held back, as the guest's games could not be brought. */
let waiting = null;
let answerWasLost = false;

/** A link signs in by itself only where it would replace nobody. */
export function followLink() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return;
  linkedCode = code;
  history.replaceState(history.state, "", location.pathname + location.search);
  if (!session()) return attempt(WITH_A_CODE, () => useCode({ code }), { words: aboutACode });
}

export function cameWithACode() {
  return Boolean(linkedCode);
}

/** @param {boolean} guest Whether a guest is signed in here. */
export function signInForm(guest) {
  const signIn = async (/** @type {object} */ fields) =>
    enter(await change("POST", "/tokens", fields, { anonymous: true }));
  return form(t("Sign in"), t("Sign in"), signIn, [
    usernameField(),
    passwordField(t("Password"), "password", "current-password"),
    guest && adoption(),
    h("p.faint", null, t("Forgot your password? Ask the server's staff for a sign-in code.")),
  ]);
}

/** @param {boolean} guest */
export function codeForm(guest) {
  const props = {
    name: "code",
    value: linkedCode,
    autocomplete: "one-time-code",
    autocapitalize: "characters",
    spellcheck: "false",
  };
  const children = [
    h("p.faint", null, t("From staff, or from the account page of your other device.")),
    field(t("Sign-in code"), props),
    guest && adoption(),
  ];
  return form(WITH_A_CODE, t("Use the code"), useCode, children, aboutACode);
}

export function registrationForm() {
  return form(t("Register"), t("Create account"), register, [
    h("p.faint", null, t("An account keeps your history on every device, and can earn a rating.")),
    credentials(),
  ]);
}

export function upgradeForm() {
  const upgrade = async (/** @type {Record<string, string>} */ { username, password }) => {
    const display_name = needsAName() ? typedName().trim() || username : undefined;
    try {
      keepPlayer(await change("PATCH", "/me", { username, password, display_name }));
    } catch (error) {
      if (error instanceof Problem && error.code === "invalid") await revalidate(); // an earlier try may have worked
      if (session()?.player.guest) throw error;
    }
    forgetTypedName();
    if (next) go(next, { replace: true });
  };
  return form(t("Keep your games"), t("Create account"), upgrade, [
    h("p.faint", null, t("Choose a username and a password, and your history comes with you.")),
    credentials(),
    nameField({ required: false }),
  ]);
}

/** A code has been used up by now, so the player must be able to go on without it. */
export function withoutTheGames() {
  const signedIn = waiting;
  const warning = t("You can stay a guest, or sign in and leave the guest's games behind for good.");
  const button = signedIn && h("button", { onclick: () => become(signedIn) }, t("Sign in without them"));
  return button && h("div.notice.stack", { key: "waiting" }, h("p", null, warning), button);
}

function adoption() {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    bringGames = target.checked;
    redraw(); // both forms have the box
  };
  return h(
    "label.check",
    null,
    h("input", { type: "checkbox", checked: bringGames, onchange }),
    t("Bring my seats and games as a guest"),
  );
}

/** @param {Record<string, string>} fields */
async function useCode({ code }) {
  await enter(await change("POST", "/tokens", { code }, { anonymous: true }));
}

/** @param {Problem} problem */
function aboutACode(problem) {
  return problem.code === "bad_credentials"
    ? t("That code is wrong, used or too old. Get a new one.")
    : inWords(problem);
}

/** @param {Record<string, string>} fields */
async function register(fields) {
  const body = { ...fields, display_name: typedName().trim() || undefined };
  const signedIn = await change("POST", "/players", body, { anonymous: true }).catch((error) => {
    const perhapsOurs = answerWasLost && error.code === "username_taken";
    answerWasLost ||= error.passing;
    if (!perhapsOurs) throw error;
    return change("POST", "/tokens", fields, { anonymous: true }).catch(() => Promise.reject(error));
  });
  await enter(signedIn);
}

/** @param {Session} signedIn */
async function enter(signedIn) {
  const guest = session();
  if (bringGames && guest?.player.guest && !signedIn.player.guest) {
    try {
      await change("POST", "/me/adopt", { token: guest.token }, { token: signedIn.token });
    } catch (error) {
      const guestIsGone = error instanceof Problem && error.code === "invalid";
      waiting = signedIn;
      if (!guestIsGone) throw error;
    }
  }
  become(signedIn);
}

/** @param {Session} signedIn */
function become(signedIn) {
  setSession(signedIn);
  forgetTypedName();
  if (signedIn.may_set_password) location.reload();
  else go(next ?? "/", { replace: true });
}
