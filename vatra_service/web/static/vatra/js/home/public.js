// The public tables, kept fresh while the page is in view. Visitors who are not signed in share their address's calls,
// so for them it is read again only after a touch.

import { Problem, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/page.js";
import { session } from "../lib/session.js";
import { t } from "../lib/words.js";
import { publicList, UNFINISHED } from "./tables.js";

/** @import {GameView} from "vatra-api" */

const NEWEST = `${UNFINISHED}&limit=10`;
const LOOK_EVERY_MS = 5000;
const STILL_FOR_MS = 1500;

/** @type {GameView[] | null} Null until the server has answered. */
let games = null;
let touchedSinceTheLastLook = false;
let touchedAt = -Infinity;
let looking = false;
let shutOut = false;

export async function followPublicTables() {
  await look();
  setInterval(() => (session() || touchedSinceTheLastLook) && lookIfInView(), LOOK_EVERY_MS);
  document.addEventListener("visibilitychange", lookIfInView);
  for (const sign of ["pointerdown", "keydown"])
    addEventListener(sign, () => {
      touchedSinceTheLastLook = true;
    });
}

/** It comes last on the page, so that nothing else moves when it grows. */
export function publicPanel() {
  if (!games) return null;
  const touch = () => {
    touchedAt = performance.now();
  };
  return h(
    "section.panel.stack.public",
    { key: "public", onpointerdown: touch, onpointermove: touch },
    h("h2", null, t("Public games")),
    games.length ? publicList(games) : h("p.faint", null, t("No public game is on right now.")),
  );
}

function lookIfInView() {
  if (!document.hidden) look();
}

async function look() {
  if (looking || shutOut) return;
  [looking, touchedSinceTheLastLook] = [true, false];
  try {
    const { results } = await (await send(NEWEST)).json();
    while (performance.now() - touchedAt < STILL_FOR_MS) await new Promise((resolve) => setTimeout(resolve, 100));
    take(results);
    redraw();
  } catch (error) {
    // The list stays as it is until the next look. A connection that drops in mid-answer is no Problem.
    if (!(error instanceof Problem || error instanceof TypeError || error instanceof DOMException)) throw error;
    shutOut = error instanceof Problem && [401, 403].includes(error.status);
  } finally {
    looking = false;
  }
}

/**
 * Tables keep their order and new ones go below, those that wait for players first.
 * @param {GameView[]} fresh
 */
function take(fresh) {
  const shown = games?.map(({ id }) => id) ?? [];
  const place = (/** @type {GameView} */ { id, phase }) =>
    shown.includes(id) ? shown.indexOf(id) : shown.length + Number(phase !== "lobby");
  games = fresh.filter(({ you, organising }) => !you && !organising).sort((a, b) => place(a) - place(b));
}
