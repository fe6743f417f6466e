// Games with real cards on their way to the server. The browser keeps each until it is answered, also through a
// reload, and repeats it under one idempotency key. So a tap never waits, and a game is neither lost nor doubled.

import { Problem, persist, post, randomKey, send } from "../lib/api.js";
import { explain } from "../lib/page.js";
import { session } from "../lib/session.js";
import { recall, remember } from "../lib/storage.js";
import { watch } from "../lib/store.js";
import { address } from "./state.js";

/** @import {CardScore} from "vatra-api" */
/** @typedef {Pick<CardScore, "players" | "winner" | "loser">} Result */
/**
 * @typedef {object} Entry
 * @property {string} key
 * @property {Result} result
 * @property {number} at
 * @property {string} [id] The score's, once the server is known to have it.
 * @property {boolean} [undone]
 * @property {ConstructorParameters<typeof Problem>[0] | null} [problem] It then waits for the player to decide.
 */

// Later, the game would count as another evening's. After a day the server has also forgotten its key.
const SENT_UNASKED_WITHIN_MS = 6 * 60 * 60 * 1000;

/** @returns {Entry[]} The oldest first. */
export function outbox() {
  return recall(storageKey()) ?? [];
}

/** @param {Result} result */
export function record(result) {
  keep([...outbox(), { key: randomKey(), result, at: Date.now() }]);
}

/**
 * A game that is still on its way may have arrived, so it is sent all the same, and then deleted.
 * @param {{key: string, result: Result, id?: string}} game
 */
export function undo({ key, result, id }) {
  if (find(key)) amend(key, { undone: true, problem: null });
  else if (id) keep([...outbox(), { key, result, id, at: Date.now(), undone: true }]);
}

/** @param {string} key */
export function tryAgain(key) {
  amend(key, { problem: null, at: Date.now() });
}

/** @param {string} key */
export function forget(key) {
  keep(outbox().filter((entry) => entry.key !== key));
}

/**
 * Sends the entries one at a time, so that the server has the games in their order.
 * @param {(id: string, score: CardScore | null) => void} onanswer With no score if it has been deleted.
 */
export function keepSending(onanswer) {
  return watch(
    () => outbox().find(({ problem }) => !problem)?.key,
    (key) => key && deliver(key, onanswer),
  );
}

/**
 * @param {string} key
 * @param {Parameters<typeof keepSending>[0]} onanswer
 */
async function deliver(key, onanswer) {
  const entry = /** @type {Entry} */ (find(key));
  try {
    /** @type {CardScore | null} */
    const score = entry.id ? null : await untilAnswered(() => save(entry));
    const id = entry.id ?? score?.id ?? "";
    amend(key, { id });
    const undone = find(key)?.undone;
    if (undone) await untilAnswered(() => send(address(`/scores/${id}`), { method: "DELETE" }));
    forget(key);
    onanswer(id, undone ? null : score);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (error.code === "session_ended") return explain(error);
    const { status, code, params, errors } = error;
    const isGone = find(key)?.undone && [400, 404].includes(status);
    if (!isGone) return amend(key, { problem: { status, code, params, errors } });
    const id = find(key)?.id ?? "";
    forget(key);
    onanswer(id, null);
  }
}

/** @param {Entry} entry */
async function save({ key, result, at }) {
  if (Date.now() - at > SENT_UNASKED_WITHIN_MS) throw new Problem({ status: 0, code: "from_an_earlier_evening" });
  return post(address("/scores"), { body: result, key });
}

/**
 * @param {() => Promise<unknown>} request
 * @returns {Promise<any>}
 */
async function untilAnswered(request) {
  try {
    return await persist(request, () => true);
  } catch (error) {
    if (!(error instanceof Problem && error.status === 429)) throw error;
    await new Promise((resolve) => setTimeout(resolve, (error.params.seconds ?? 5) * 1000));
    return untilAnswered(request);
  }
}

/** @param {string} key */
function find(key) {
  return outbox().find((entry) => entry.key === key);
}

/**
 * @param {string} key
 * @param {Partial<Entry>} changes
 */
function amend(key, changes) {
  keep(outbox().map((entry) => (entry.key === key ? { ...entry, ...changes } : entry)));
}

/** @param {Entry[]} entries */
function keep(entries) {
  remember(storageKey(), entries);
}

/** A key belongs to the player who sent it, so the next player on this device must not repeat it. */
function storageKey() {
  return `vatra.outbox.${session()?.player.id}${address()}`;
}
