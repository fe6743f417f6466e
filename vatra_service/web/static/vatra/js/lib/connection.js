// A page's connection to a game. It uses a socket, and a stream and POST whenever it has none, as behind some proxies.

import { addressOf, backOff, isOffline, post } from "./api.js";
import { session } from "./session.js";
import { GameSocket } from "./socket.js";
import { followStream } from "./stream.js";

/** @import {GameView, Move, Update} from "vatra-api" */

const HEAD_START_MS = 1500;
const HEAD_START_IN_A_CROWD_MS = 6000;
const BLOCKED_AFTER_TRIES = 3;
const STEADY_AFTER_MS = 1000;
/** @type {Record<string, string>} */
const ROUTES = { name: "punishment/name", reveal: "punishment/reveal", settle: "punishment/settle" };

export class GameConnection {
  #game;
  #onUpdate;
  #onLost;
  #anonymous;
  #ended = new AbortController();
  /** @type {GameSocket | null} */
  #socket = null;
  /** @type {number | null} Since when the socket has been following. */
  #followsSince = null;
  /** @type {{controller: AbortController, heard: boolean} | null} */
  #stream = null;
  #failures = 0;
  #blockedTries = 0;
  #timer = 0;

  /**
   * Follows the game until `close`, through any number of dropped connections. Each new one opens with the game as it
   * stands, so an update can come twice.
   * @param {{id: string, code: string | null}} game
   * @param {(update: Update) => unknown} onUpdate
   * @param {(error: unknown) => unknown} onLost Called if the server will not let the page follow.
   * @param {{anonymous?: boolean, inACrowd?: boolean}} [options] In a crowd a slow socket is waiting its turn, and a
   *   stream beside it would only lengthen the line.
   */
  constructor(game, onUpdate, onLost, { anonymous = false, inACrowd = false } = {}) {
    this.#game = game;
    this.#onUpdate = onUpdate;
    this.#onLost = onLost;
    this.#anonymous = anonymous;
    const { signal } = this.#ended;
    // A phone that wakes up, or changes networks, may hold a connection that looks open and is dead.
    for (const sign of ["visibilitychange", "online", "offline"])
      addEventListener(sign, () => document.hidden || this.#socket?.close(), { signal });
    addEventListener("pagehide", () => this.close(), { signal });
    this.#openSocket(inACrowd ? HEAD_START_IN_A_CROWD_MS : HEAD_START_MS);
  }

  /**
   * One try at a move. Only the first goes by the socket, which may be why it failed.
   * @param {Move & {key?: string}} request
   * @param {{failures: number, patienceMs: number}} tries
   * @returns {Promise<GameView | void>} The new view, unless it came as an update.
   */
  async send(request, { failures, patienceMs }) {
    if (this.#socket && this.#followsSince !== null && !failures) return this.#socket.move(request, patienceMs);
    const { move, body, key } = request;
    return post(`/games/${this.#game.id}/${ROUTES[move] ?? move}`, { body: body ?? undefined, key, patienceMs });
  }

  get closed() {
    return this.#ended.signal.aborted;
  }

  close() {
    this.#ended.abort();
    clearTimeout(this.#timer);
    this.#socket?.close();
    this.#closeStream();
  }

  #openSocket(headStartMs = HEAD_START_MS) {
    const token = this.#anonymous ? undefined : session()?.token;
    const hear = (/** @type {Update} */ update) => {
      clearTimeout(this.#timer);
      this.#followsSince ??= performance.now();
      this.#closeStream();
      this.#onUpdate(update);
    };
    try {
      this.#socket = new GameSocket(this.#game, token, hear, () => this.#replaceSocket());
      this.#timer = setTimeout(() => this.#openStream(), headStartMs);
    } catch {
      this.#openStream(); // some browsers throw where a content policy forbids sockets
    }
  }

  /** A socket does not say why it failed. The stream does, and finds out whether it is only sockets that fail. */
  #replaceSocket() {
    const wasSteady = performance.now() - (this.#followsSince ?? Infinity) > STEADY_AFTER_MS;
    [this.#socket, this.#followsSince] = [null, null];
    clearTimeout(this.#timer);
    if (this.closed) return;
    if (wasSteady) {
      [this.#failures, this.#blockedTries] = [0, 0];
      return this.#openSocket();
    }
    if (this.#stream?.heard && !isOffline() && !document.hidden) this.#blockedTries++;
    this.#openStream();
    if (this.#blockedTries < BLOCKED_AFTER_TRIES)
      this.#timer = setTimeout(() => this.#openSocket(), backOff(this.#failures++));
  }

  #openStream() {
    if (this.#stream) return;
    const stream = { controller: new AbortController(), heard: false };
    const hear = (/** @type {Update} */ update) => {
      stream.heard = true;
      this.#onUpdate(update);
    };
    this.#stream = stream;
    const options = { anonymous: this.#anonymous, signal: stream.controller.signal };
    followStream(addressOf(this.#game, "/stream"), hear, options).catch((error) => {
      this.close();
      this.#onLost(error);
    });
  }

  #closeStream() {
    this.#stream?.controller.abort();
    this.#stream = null;
  }
}
