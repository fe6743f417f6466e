// The state of a game's page or big screen, and how news and time change it. Nothing here touches the browser.

import { advance, NO_PACE, paceFrom } from "../ending/pace.js";
import { isOver, openFire } from "./selectors.js";

/** @import {CircleView, CircleInvitation, GameView, ShownEmote, TallyRow, Update} from "vatra-api" */
/** @import {ring} from "./ring.js" */

/** @typedef {Omit<ReturnType<typeof blank>, "game"> & {game: GameView}} State Once the game has been heard of. */
/** @typedef {Update["events"][number]} GameEvent */

const EMOTE_SHOWS_MS = 2800;

/** Moments are by `performance.now()`. */
export function blank() {
  return {
    game: /** @type {GameView | null} */ (null),
    heardAt: 0,
    now: 0,
    /** Those of the latest update, and the last `seq` among all so far. */
    events: /** @type {GameEvent[]} */ ([]),
    lastEvent: 0,
    pace: NO_PACE,
    /** Whether the page was open before the game ended. */
    sawItPlayed: false,
    wasSeated: false,

    linkCopied: false,
    writingPenalties: false,
    /** A change of the options that the server has yet to answer. */
    wantedOptions: /** @type {Partial<GameView["options"]>} */ ({}),

    ring: /** @type {ReturnType<typeof ring> | null} */ (null),
    receivedCard: "",
    sendingCard: "",
    race: raceFor(""),
    lockedUntil: 0,
    recentTaps: /** @type {number[]} */ ([]),

    emotes: /** @type {(ShownEmote & {until: number})[]} */ ([]),
    choosingEmote: false,
    nextEmoteAt: 0,

    tally: /** @type {TallyRow[]} */ ([]),
    /** Counts the signs that something which a view does not show has changed: an earlier debt, or the next table. */
    outsideChanges: 0,
    rematch: /** @type {GameView | null} */ (null),
    circle: /** @type {CircleInvitation | null} */ (null),
    /** The whole of it, if the player has made or joined it on this page. */
    joinedCircle: /** @type {CircleView | null} */ (null),
    /** When the page moves on from the outcome by itself. */
    movesOnAt: Infinity,
  };
}

/**
 * The player's own part in a race. `shownAt` is the first frame that showed its Fire, and `reactionMs` their press.
 * @param {string} fireId
 */
function raceFor(fireId, hand = 0) {
  const reactionMs = /** @type {number | null} */ (null);
  return { fireId, hand, shownAt: Infinity, lockedOut: false, reactionMs, sending: false };
}

/**
 * The state after an update, which may be a repeat, or older than an answer that has overtaken it.
 * @param {ReturnType<typeof blank>} before
 * @param {Pick<Update, "game"> & Partial<Update>} update
 * @param {number} now
 * @returns {State}
 */
export function hear(before, { game, events = [], emotes = [] }, now) {
  const known = before.game?.id === game.id;
  const state = /** @type {State} */ (known ? { ...before } : { ...blank(), game, pace: paceFrom(game) });
  if (game.seq >= state.game.seq) Object.assign(state, seeing(state, game), { game, heardAt: now });

  const fresh = events.filter(({ seq }) => seq > state.lastEvent);
  if (fresh.length) Object.assign(state, { events: fresh, lastEvent: fresh[fresh.length - 1].seq });
  if (emotes.length) {
    const others = state.emotes.filter(({ seat }) => !emotes.some((each) => each.seat === seat));
    state.emotes = [...others, ...emotes.map((each) => ({ ...each, until: now + EMOTE_SHOWS_MS }))];
  } else if (known && !events.length) state.outsideChanges++;
  return tick(state, now);
}

/**
 * @param {State} state
 * @param {number} now
 * @returns {State}
 */
export function tick(state, now) {
  const emotes = state.emotes.filter(({ until }) => until > now);
  return { ...state, now, emotes, pace: advance({ ...state, now }) };
}

/**
 * What follows from a new view.
 * @param {State} state
 * @param {GameView} game
 * @returns {Partial<State>}
 */
function seeing({ game: before, race, receivedCard }, game) {
  const fire = openFire(game);
  const [had, has] = [before.you?.cards ?? [], game.you?.cards ?? []];
  const sameHand = before.hand?.number === game.hand?.number;
  const arrived = has.find((card) => !had.includes(card)) ?? (has.length === had.length ? receivedCard : "");
  return {
    ...(!isOver(game) && { sawItPlayed: true }),
    ...(game.you && { wasSeated: true }),
    receivedCard: sameHand ? arrived : "",
    ...(fire && fire.id !== race.fireId && { race: raceFor(fire.id, game.hand?.number), choosingEmote: false }),
    // Seats can be renumbered at the start, and a race is no time for faces.
    ...((fire || (before.phase === "lobby" && game.phase !== "lobby")) && { emotes: [] }),
  };
}
