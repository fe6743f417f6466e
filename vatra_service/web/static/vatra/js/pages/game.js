import { abortedPage } from "../game/ending.js";
import { follow } from "../game/follow.js";
import { lobby } from "../game/lobby.js";
import { narrate } from "../game/narration.js";
import { punishmentPage } from "../game/punishment.js";
import { noticeFire } from "../game/race.js";
import { flyCard } from "../game/seats.js";
import { adopt, game, path, withCode } from "../game/state.js";
import { shortcut, table } from "../game/table.js";
import { Problem } from "../lib/api.js";
import { deadEnd, explain, redraw, show, signInLink } from "../lib/page.js";
import { session } from "../lib/storage.js";

/** @import {Update} from "../lib/types.js" */

const CLOCK_TICK_MS = 250;
let shownScreen = "";

function screen() {
  if (game.phase === "lobby") return { title: "Lobby", parts: lobby() };
  if (game.punishment) return { title: "Punishment", parts: punishmentPage(game.punishment) };
  if (game.hand && game.phase !== "aborted") return { title: "Table", parts: table(game.hand) };
  return { title: "Called off", parts: abortedPage() };
}

function draw() {
  const { title, parts } = screen();
  queueMicrotask(() => {
    if (title !== shownScreen) arrive(title);
    noticeFire();
  });
  return parts;
}

/** @param {string} title */
function arrive(title) {
  shownScreen = title;
  document.title = `${title} · Vatra`;
  scrollTo(0, 0);
  document.querySelector("h1")?.focus({ preventScroll: true });
}

/** @param {Update} update */
function hear({ events, game: view }) {
  const first = !game;
  adopt(view);
  if (first) show("", draw);
  narrate(events);
  events
    .filter((event) => event.type === "card_passed")
    .slice(-2)
    .forEach(flyCard);
}

/** @param {unknown} error */
function lose(error) {
  clearInterval(ticking);
  removeEventListener("keydown", shortcut);
  if (!(error instanceof Problem && error.status === 404)) explain(error);
  else if (game) deadEnd("You are no longer at this table", "You left it, or the host removed you or made it private.");
  else
    deadEnd(
      "No such game",
      "The link is wrong, or the game is private. Ask the host for its invitation link.",
      !session() && signInLink(),
    );
}

const ticking = setInterval(() => game?.deadline && game.hand && redraw(), CLOCK_TICK_MS);
addEventListener("keydown", shortcut);
follow(`${path}/stream${withCode}`, hear).catch(lose);
