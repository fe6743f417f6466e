import { backOff, Problem, send, showOffline } from "../lib/api.js";

/** @import {Update} from "../lib/types.js" */

const SILENCE_MS = 20_000; // the server sends something every 15 s

/**
 * Follows a game through any number of dropped connections. Each new one opens with the table as it stands.
 * @param {string} path
 * @param {(update: Update) => void} onUpdate
 * @returns {Promise<never>} Fails with the Problem that ends it.
 */
export async function follow(path, onUpdate) {
  let connection = new AbortController();
  // A phone that wakes up may hold a connection that looks open and is dead.
  const reconnect = () => document.hidden || connection.abort();
  document.addEventListener("visibilitychange", reconnect);
  addEventListener("online", reconnect);
  addEventListener("offline", reconnect);

  for (let failures = 0; ; failures++) {
    connection = new AbortController();
    let watchdog = setTimeout(() => connection.abort(), SILENCE_MS / 4);
    try {
      for await (const line of lines(await send(path, { signal: connection.signal }))) {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => connection.abort(), SILENCE_MS);
        failures = 0;
        showOffline(false);
        if (line.startsWith("data:")) onUpdate(JSON.parse(line.slice("data:".length)));
      }
    } catch (error) {
      if (!(error instanceof Problem && (error.passing || error.status === 429 || error.status >= 500))) throw error;
      showOffline(true);
    } finally {
      clearTimeout(watchdog);
    }
    await new Promise((resolve) => setTimeout(resolve, backOff(failures)));
  }
}

/**
 * Ends when the stream does, for whatever reason.
 * @param {Response} response
 */
async function* lines(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) return;
    const parts = (unfinished + value).split("\n");
    unfinished = parts.pop() ?? "";
    yield* parts;
  }
}
