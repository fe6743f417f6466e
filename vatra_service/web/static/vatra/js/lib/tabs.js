// A browser allows six connections to a server, and a stream keeps one. So only the tabs last used may stream.

import { randomKey } from "./api.js";

const MOST_STREAMS = 3;

const id = randomKey();
const others = openChannel();
/** The tabs that were opened or used after this one. */
const later = new Set();
let usedAt = 0;
let closed = false;

/** Fires `change` when `mayStream` may have a new answer. */
export const turns = new EventTarget();

export function mayStream() {
  return !closed && later.size < MOST_STREAMS;
}

function use() {
  if (document.hidden && usedAt) return;
  usedAt = Date.now();
  later.clear();
  others?.postMessage({ id, usedAt });
  turns.dispatchEvent(new Event("change"));
}

function openChannel() {
  try {
    return new BroadcastChannel("vatra.streams");
  } catch {
    return null; // Firefox, with cookies blocked
  }
}

others?.addEventListener("message", ({ data }) => {
  if (data.usedAt >= usedAt) later.add(data.id);
  else later.delete(data.id);
  turns.dispatchEvent(new Event("change"));
});
addEventListener("pagehide", () => {
  closed = true;
  others?.postMessage({ id, usedAt: 0 });
  others?.close();
  turns.dispatchEvent(new Event("change"));
});
for (const sign of ["focus", "pointerdown", "keydown"]) addEventListener(sign, () => later.size && use());
document.addEventListener("visibilitychange", () => closed || use());
use();
