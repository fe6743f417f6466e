// A colour and a face for each seat. They show only what the whole table knows.

import { h } from "./dom.js";

/** @import {SeatView} from "vatra-api" */
/** @typedef {keyof typeof MOODS} Mood */
/** @typedef {Pick<SeatView, "seat" | "bot" | "player_id">} Sitter */

const COLOURS = (
  "#ff8a5c #5cc8ff #ffd84d #b79bff #6fdc8c #ff94c8 #4fd8cf " + "#f2f0e6 #c6e35a #8aa6ff #ff6b6b #d9a679 #aab6c2"
).split(" ");
// One for each colour, so that seats can be told apart without it.
const CRESTS = [
  "M11 26 8 5l17 10zM53 26 56 5 39 15z",
  "M7 17a8 8 0 1 0 16 0 8 8 0 1 0-16 0M41 17a8 8 0 1 0 16 0 8 8 0 1 0-16 0",
  "M24 16c-4-7 2-8 2-13 4 2 5 5 5 7 2-2 3-4 3-7 7 4 9 9 6 13z",
  "M19 20C11 2 22-3 27 16zM45 20C53 2 42-3 37 16z",
  "M32 15C22 14 18 8 18 4c8-1 13 3 14 11 1-8 6-12 14-11 0 4-4 10-14 11",
  "M32 14 19 4v15zM32 14 45 4v15z",
  "M13 25C3 21 3 11 7 5c2 7 6 10 13 11zM51 25c10-4 10-14 6-20-2 7-6 10-13 11z",
  "M17 20C2 17 0 36 4 45c6 0 9-8 9-15zM47 20c15-3 17 16 13 25-6 0-9-8-9-15z",
  "M14 22 13 9l9 4 3-10 7 8 7-8 3 10 9-4-1 13z",
  "M22 16C24 6 32 1 44 3c-5 3-5 8-2 14z",
  "M24 9a8 7 0 1 0 16 0 8 7 0 1 0-16 0",
  "M9 28a8 9 0 1 0 0 18zM55 28a8 9 0 1 1 0 18z",
  "M12 30 2 16l14 3 0-12 12 8h8l12-8 0 12 14-3-10 14z",
];
const OPEN_EYES = "M24 34v3M40 34v3";
const MOODS = {
  calm: { eyes: OPEN_EYES, mouth: "M26 46q6 5 12 0" },
  thinking: { eyes: "M26 32v3M42 32v3", mouth: "M28 48l9-2" },
  startled: { eyes: "M24 31v6M40 31v6", mouth: "M28 48a4 5 0 1 0 8 0 4 5 0 1 0-8 0", open: true },
  glad: { eyes: "M20 36q4-6 8 0M36 36q4-6 8 0", mouth: "M23 44h18a9 9 0 0 1-18 0z", open: true },
  sorry: { eyes: "M20 36l7-3M44 36l-7-3", mouth: "M25 50q7-7 14 0" },
  asleep: { eyes: "M20 36q4 3 8 0M36 36q4 3 8 0", mouth: "M30 48h4" },
};

/**
 * @param {Sitter[]} seats
 * @param {number} number
 * @param {Mood} [mood]
 */
export function face(seats, number, mood = "calm") {
  const look = lookOf(seats, number);
  const { eyes, mouth, open } = { open: false, ...MOODS[mood] };
  const head = seats.find(({ seat }) => seat === number)?.bot
    ? [
        h("path", { d: "M32 16V9M28 6a4 4 0 1 0 8 0 4 4 0 1 0-8 0M9 32H4v12h5M55 32h5v12h-5" }),
        h("rect", { x: 9, y: 16, width: 46, height: 44, rx: 10 }),
      ]
    : [h("path", { d: CRESTS[look] }), h("circle", { cx: 32, cy: 37, r: 24 })];
  return h(
    "svg.face",
    { viewBox: "0 0 64 64", "aria-hidden": true, "--colour": COLOURS[look] },
    head,
    h("path.cheeks", { d: "M16 44h1M47 44h1" }),
    h("path.eyes", { d: eyes }),
    h("path.mouth", { d: mouth, class: open && "open" }),
  );
}

/**
 * Away from any table.
 * @param {string} playerId
 * @param {Mood} [mood]
 */
export function ownFace(playerId, mood) {
  return face([{ seat: 0, bot: null, player_id: playerId }], 0, mood);
}

/**
 * @param {Sitter[]} seats
 * @param {number} number
 */
export function colourOf(seats, number) {
  return COLOURS[lookOf(seats, number)];
}

/**
 * A person keeps their look from game to game, unless someone else at the table has it too.
 * @param {Sitter[]} seats
 * @param {number} number
 */
function lookOf(seats, number) {
  const taken = new Set();
  const peopleFirst = [...seats.filter(({ bot }) => !bot), ...seats.filter(({ bot }) => bot)];
  for (const { seat, player_id } of peopleFirst) {
    let look = (player_id ? Number.parseInt(player_id.slice(-6), 16) : seat) % COLOURS.length;
    while (taken.has(look)) look = (look + 1) % COLOURS.length;
    if (seat === number) return look;
    taken.add(look);
  }
  return 0;
}
