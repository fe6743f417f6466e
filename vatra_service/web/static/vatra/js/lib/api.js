import { byId } from "./dom.js";
import { session, setSession } from "./storage.js";

const ANSWER_WITHIN_MS = 8000;
const RETRY_FOR_MS = 60_000;

/** Whatever is trying to reach the server again. */
const cutOff = new Set();

/** A refusal from the server, or `offline` when it could not be reached. `message` is for the player. */
export class Problem extends Error {
  /** @param {{status: number, code: string, detail: string, errors?: {field: string, detail: string}[]}} problem */
  constructor({ status, code, detail, errors = [] }) {
    super(errors.map((error) => `${label(error.field)}: ${error.detail}`).join(" ") || detail);
    this.status = status;
    this.code = code;
  }

  /** Whether the same request may well succeed in a moment. */
  get passing() {
    return this.code === "offline" || this.status === 503;
  }
}

/**
 * One attempt, which gives a successful response or throws a Problem.
 * @param {string} path Under /api/v1, or a `next` link.
 * @param {{method?: string, body?: unknown, key?: string, signal?: AbortSignal}} [options]
 * @returns {Promise<Response>}
 */
export async function send(path, options = {}) {
  const { method = "GET", body, key, signal = AbortSignal.timeout(ANSWER_WITHIN_MS) } = options;
  const token = session()?.token;
  const headers = new Headers(body ? { "Content-Type": "application/json" } : {});
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (key) headers.set("Idempotency-Key", key);
  // A `next` link names the server's public address, which may not be the one that this page came from.
  const url = `/api/v1${path.replace(/^https?:.*?\/api\/v1/, "")}`;
  const response = await fetch(url, { method, headers, signal, body: JSON.stringify(body) }).catch(unreachable);
  if (response.ok) return response;
  const problem = new Problem(await response.json().catch(unreachable)); // a proxy's error page is no JSON
  if (token && problem.code === "not_authenticated") {
    setSession(null);
    if (method === "GET") return send(path, options);
  }
  throw problem;
}

/**
 * Reads, for as long as it takes to reach the server.
 * @param {string} path
 */
export function get(path) {
  return persist(
    () => send(path),
    () => true,
  );
}

/**
 * A POST under /games. Its idempotency key makes it safe to repeat until it is answered.
 * @param {string} path
 * @param {object} [body]
 * @param {() => boolean} [stillWanted]
 */
export function command(path, body, stillWanted = () => true) {
  // crypto.randomUUID does not exist on plain HTTP.
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const giveUpAt = Date.now() + RETRY_FOR_MS;
  return persist(
    () => send(path, { method: "POST", body, key }),
    () => Date.now() < giveUpAt && stillWanted(),
  );
}

/**
 * A change that takes no key, and so is tried once.
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
export async function change(method, path, body) {
  return read(await send(path, { method, body, signal: AbortSignal.timeout(RETRY_FOR_MS) }));
}

/**
 * @param {boolean} offline
 * @param {unknown} [caller] The notice stays up until every caller has taken it back.
 */
export function showOffline(offline, caller) {
  if (offline) cutOff.add(caller);
  else cutOff.delete(caller);
  const text = cutOff.size ? "You are offline. Reconnecting…" : "";
  if (byId("offline").textContent !== text) byId("offline").textContent = text;
}

/** @param {number} failures */
export function backOff(failures) {
  return Math.min(200 * 2 ** failures, 2000) * (0.75 + Math.random() / 2);
}

/**
 * @param {() => Promise<Response>} attempt
 * @param {() => boolean} keepTrying
 * @returns {Promise<any>}
 */
async function persist(attempt, keepTrying) {
  for (let failures = 0; ; failures++) {
    try {
      const answer = await read(await attempt());
      showOffline(false, attempt);
      return answer;
    } catch (error) {
      const passing = error instanceof Problem && error.passing;
      showOffline(passing, attempt);
      if (passing) await new Promise((resolve) => setTimeout(resolve, backOff(failures)));
      if (passing && keepTrying()) continue;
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

/** @returns {never} */
function unreachable() {
  throw new Problem({ status: 0, code: "offline", detail: "The server could not be reached. Check your connection." });
}

/** @param {string} field */
function label(field) {
  const words = field.replace(/.*\./, "").replaceAll("_", " ");
  return words[0].toUpperCase() + words.slice(1);
}
