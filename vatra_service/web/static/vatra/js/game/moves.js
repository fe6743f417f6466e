// What the player asks of the game.

import { ANSWER_WITHIN_MS, change, command, Problem, persist, RETRY_FOR_MS, randomKey } from "../lib/api.js";
import { go } from "../lib/navigation.js";
import { attempt } from "../lib/page.js";
import { ask } from "../lib/question.js";
import { inWords } from "../lib/refusals.js";
import { noteUnagreed } from "../lib/strangers.js";
import { t } from "../lib/words.js";
import { secondsLeft } from "./clocks.js";
import { adopt, sendMove } from "./following.js";
import { who } from "./selectors.js";
import { store } from "./store.js";

/** @import {GameView, Move} from "vatra-api" */

const ABOUT_A_WAIT = ["not_your_turn", "offer_pending", "terms_not_agreed", "too_few_players"];
const TIME_TO_READ_MS = 3000;
const FIRST_ANSWER_WITHIN_MS = 4000;
// After an outage, the server gives a player two seconds to send a slam again.
const SLAM = { firstAnswerWithinMs: 1500, pauseMs: 250 };

/**
 * Repeated with its key until it is answered, or until the game has moved on.
 * @param {string} place Where a refusal is shown.
 * @param {Move} chosen
 */
export function move(place, chosen) {
  return act(place, () => deliver(chosen));
}

/** @param {string} card Out of turn too: the server says why not. */
export function pass(card) {
  return act("move", async () => {
    store.update({ sendingCard: card });
    try {
      return await deliver({ move: "pass", body: { card } });
    } finally {
      if (store.state.sendingCard === card) store.update({ sendingCard: "" });
    }
  });
}

/**
 * Sent until it is answered, as a server that was away keeps the race open past its deadline.
 * @param {string} fireId
 * @param {number} reactionMs
 */
export function slam(fireId, reactionMs) {
  /** @type {Move & {key: string}} */
  const request = { move: "slam", body: { fire_id: fireId, reaction_ms: reactionMs }, key: randomKey() };
  const send = (/** @type {number} */ failures) =>
    sendMove(request, { failures, patienceMs: Math.min(SLAM.firstAnswerWithinMs * (failures + 1), ANSWER_WITHIN_MS) });
  const [always, pauseMs] = [() => true, () => SLAM.pauseMs];
  return act("slam", () => persist(send, always, pauseMs));
}

/**
 * A change to the lobby, which only REST offers.
 * @param {string} place
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 */
export function arrange(place, method, route, body) {
  const path = `/games/${store.state.game.id}${route}`;
  return act(place, () => (method === "POST" ? command(path, body) : change(method, path, body)));
}

/** @param {string} place */
export async function leave(place) {
  const { id, phase, quick } = store.state.game;
  const consequence = t("Your seat plays on without you, and never slams.");
  if (phase !== "lobby" && !(await ask(t("Leave for good?"), consequence, t("Yes, leave")))) return;
  if (quick) noteUnagreed(null); // or the page would say that the seat was taken from them
  await act(place, () => command(`/games/${id}/leave`).then(() => go("/")));
}

/** @param {Move} chosen */
async function deliver(chosen) {
  const request = { ...chosen, key: randomKey() };
  const [meantFor, giveUpAt] = [situation(), performance.now() + RETRY_FOR_MS];
  // Offline, the view stands still, so its deadline is the only sign that the turn has gone.
  const stillWanted = () => situation() === meantFor && secondsLeft({ ...store.state, now: performance.now() }) > 0;
  const send = (/** @type {number} */ failures) =>
    sendMove(request, { failures, patienceMs: failures ? ANSWER_WITHIN_MS : FIRST_ANSWER_WITHIN_MS });
  try {
    return await persist(send, () => performance.now() < giveUpAt && stillWanted());
  } catch (error) {
    if (error instanceof Problem && error.temporary && !stillWanted()) return; // the table shows what became of it
    throw error;
  }
}

/**
 * @param {string} place
 * @param {() => Promise<GameView | void>} request Gives the new view, if any.
 */
function act(place, request) {
  const [{ phase, seq }, meantFor, askedAt] = [store.state.game, situation(), performance.now()];
  const words = (/** @type {Problem} */ problem) => {
    const { game, now } = store.state;
    const unread = game.phase === phase && now - askedAt < TIME_TO_READ_MS;
    const applies = situation() === meantFor || (unread && !ABOUT_A_WAIT.includes(problem.code));
    return applies && inWords(problem, (seat) => who(game, seat));
  };
  const work = async () => {
    const game = await request();
    if (game) adopt({ game });
  };
  return attempt(place, work, { occasion: seq, words }); // an update may bring the next turn before this answer
}

function situation() {
  const { phase, hand, seats } = store.state.game ?? {};
  return String([phase, hand?.number, hand?.passes, hand?.offer?.status, seats?.map(({ agreed }) => agreed)]);
}
