import { session } from "./session.js";
import { slice } from "./store.js";
import { language } from "./words.js";

/** @import {FieldError} from "vatra-api" */

export const ANSWER_WITHIN_MS = 8000;
export const RETRY_FOR_MS = 60_000;

/** The requests and streams that are trying to reach the server again. */
const network = slice("network", { cutOff: /** @type {unknown[]} */ ([]) });

/** A refusal from the server, or one of the pages' own codes: `offline` and `session_ended`. */
export class Problem extends Error {
  /** @param {{status: number, code: string, params?: Record<string, any>, errors?: FieldError[]}} problem */
  constructor({ status, code, params = {}, errors = [] }) {
    super(code);
    this.status = status;
    this.code = code;
    this.params = params;
    this.errors = errors;
  }

  /** Whether the same request may well succeed in a moment. */
  get temporary() {
    return this.code === "offline" || this.status === 503;
  }

  /** Whether a follower who gets this should keep trying. */
  get worthReconnecting() {
    return this.temporary || this.status === 429 || this.status >= 500;
  }
}

/**
 * One attempt, which gives a successful response or throws a Problem.
 * @param {string} path Under /api/v1, or a `next` link.
 * @param {{method?: string, body?: unknown, key?: string, signal?: AbortSignal, anonymous?: boolean, token?: string}} [options]
 * @returns {Promise<Response>}
 */
export async function send(path, { method = "GET", body, key, signal = within(ANSWER_WITHIN_MS), ...as } = {}) {
  const token = as.token ?? (!as.anonymous && session()?.token);
  const headers = new Headers({ "Accept-Language": language });
  if (body) headers.set("Content-Type", "application/json");
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (key) headers.set("Idempotency-Key", key);
  // A `next` link names the server's public address, which may not be the one that this page came from.
  const url = `/api/v1${path.replace(/^https?:.*?\/api\/v1/, "")}`;
  const response = await fetch(url, { method, headers, signal, body: JSON.stringify(body) }).catch(unreachable);
  if (response.ok) return response;
  const problem = await response.json().catch(unreachable); // a proxy's error page is no JSON
  throw refusalOf(problem, Boolean(token));
}

/**
 * @param {ConstructorParameters<typeof Problem>[0]} problem As the server sent it.
 * @param {boolean} signedIn
 */
export function refusalOf(problem, signedIn) {
  return new Problem(
    signedIn && problem.code === "not_authenticated" ? { status: 401, code: "session_ended" } : problem,
  );
}

/**
 * Catches the failure of a request that the page can do without.
 * @param {unknown} error
 */
export function ignoreRefusal(error) {
  if (!(error instanceof Problem)) throw error;
}

/**
 * Reads, for as long as it takes to reach the server.
 * @param {string} path
 * @param {{anonymous?: boolean}} [options]
 */
export function get(path, options) {
  return persist(
    () => send(path, options).then(read),
    () => true,
  );
}

/**
 * A POST under /games. Its idempotency key makes it safe to repeat until it is answered.
 * @param {string} path
 * @param {object} [body]
 * @param {string} [key] An earlier command's, to repeat that one.
 */
export function command(path, body, key = randomKey()) {
  const giveUpAt = Date.now() + RETRY_FOR_MS;
  return persist(
    () => post(path, { body, key }),
    () => Date.now() < giveUpAt,
  );
}

/**
 * One attempt at a POST.
 * @param {string} path
 * @param {{body?: object, key?: string, patienceMs?: number}} request
 */
export async function post(path, { body, key, patienceMs = ANSWER_WITHIN_MS }) {
  return read(await send(path, { method: "POST", body, key, signal: within(patienceMs) }));
}

/**
 * A request without an idempotency key, which is not safe to repeat and so is tried once.
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {{anonymous?: boolean, token?: string}} [options]
 */
export async function change(method, path, body, options) {
  return read(await send(path, { ...options, method, body, signal: within(RETRY_FOR_MS) }));
}

/**
 * A POST that answers with a token. A whole hall sends these at once, so it is repeated while the server is too busy.
 * @param {string} path
 * @param {object} body
 */
export function requestToken(path, body) {
  const giveUpAt = Date.now() + RETRY_FOR_MS;
  return persist(
    () => send(path, { method: "POST", body, anonymous: true, signal: within(RETRY_FOR_MS) }).then(read),
    (problem) => problem.status === 503 && Date.now() < giveUpAt,
  );
}

/**
 * @param {boolean} offline
 * @param {unknown} [caller] The notice stays up until every caller is online again.
 */
export function showOffline(offline, caller) {
  const { cutOff } = network.state;
  if (offline !== cutOff.includes(caller))
    network.update({ cutOff: offline ? [...cutOff, caller] : cutOff.filter((other) => other !== caller) });
}

export function isOffline() {
  return network.state.cutOff.length > 0;
}

/** @param {number} failures */
export function backOff(failures) {
  return Math.min(200 * 2 ** failures, 1000) * (0.75 + Math.random() / 2);
}

/**
 * iOS 15 has no `AbortSignal.timeout`.
 * @param {number} ms
 */
export function within(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}

/**
 * A game's address, as a page or in the API. Its code lets someone without a seat read a private one.
 * @param {{id: string, code: string | null}} game
 * @param {string} [rest] Such as "/hands".
 */
export function addressOf({ id, code }, rest = "") {
  return `/games/${id}${rest}${code ? `?code=${encodeURIComponent(code)}` : ""}`;
}

/** Plain HTTP has no `crypto.randomUUID`. */
export function randomKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** @returns {never} */
export function unreachable() {
  throw new Problem({ status: 0, code: "offline" });
}

/**
 * Repeats a request that fails for a passing reason, and says meanwhile that the page is offline.
 * @param {(failures: number) => Promise<unknown>} attempt
 * @param {(problem: Problem) => boolean} keepTrying
 * @returns {Promise<any>}
 */
export async function persist(attempt, keepTrying, pauseMs = backOff) {
  for (let failures = 0; ; failures++) {
    try {
      const answer = await attempt(failures);
      showOffline(false, attempt);
      return answer;
    } catch (error) {
      const temporary = error instanceof Problem && error.temporary;
      showOffline(temporary, attempt);
      if (temporary) await new Promise((resolve) => setTimeout(resolve, pauseMs(failures)));
      if (temporary && keepTrying(error)) continue;
      showOffline(false, attempt);
      throw error;
    }
  }
}

/** @param {Response} response */
async function read(response) {
  const text = await response.text().catch(unreachable);
  return text && response.headers.get("Content-Type") === "application/json" ? JSON.parse(text) : text;
}
