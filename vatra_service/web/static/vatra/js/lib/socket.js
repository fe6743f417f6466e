// One WebSocket that follows one game, and carries the player's moves in it.

import { Problem, refusalOf } from "./api.js";
import { language } from "./words.js";

/** @import {Move, SocketMessage, SocketReply, Update} from "vatra-api" */

const OPENS_WITHIN_MS = 8000;
const SILENCE_MS = 20_000; // the server sends something every 15 s

export class GameSocket {
  #socket;
  #game;
  #onUpdate;
  #onClose;
  #open = true;
  #watchdog;
  #requests = 0;
  #messages = 0;
  #seq = 0;
  /** @type {Map<unknown, {reply?: SocketReply, settle: (reply?: SocketReply) => void}>} */
  #awaited = new Map();

  /**
   * @param {{id: string, code: string | null}} game
   * @param {string | undefined} token
   * @param {(update: Update) => void} onUpdate The first has the game as it stands.
   * @param {() => void} onClose Called once, whatever ends it: the network, a refusal, silence or `close`.
   */
  constructor(game, token, onUpdate, onClose) {
    this.#game = game.id;
    this.#onUpdate = onUpdate;
    this.#onClose = onClose;
    this.#socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/v1/socket`);
    this.#watchdog = setTimeout(() => this.close(), OPENS_WITHIN_MS);
    this.#socket.onopen = () => {
      const mustSucceed = (/** @type {SocketReply | undefined} */ reply) => reply?.problem && this.close();
      this.#request({ op: "hello", token, language, keep_alive: true }, mustSucceed);
      this.#request({ op: "follow", game: game.id, code: game.code }, mustSucceed);
    };
    this.#socket.onmessage = ({ data }) => this.#open && this.#hear(JSON.parse(data));
    this.#socket.onclose = () => this.close();
  }

  /**
   * Succeeds once the move is stored and its update has come, so that the page never offers the same move again.
   * @param {Move & {key?: string}} request
   * @param {number} patienceMs
   * @returns {Promise<void>}
   */
  move(request, patienceMs) {
    return new Promise((resolve, reject) => {
      const settle = (/** @type {SocketReply | undefined} */ reply) => {
        clearTimeout(timer);
        if (reply?.problem) reject(refusalOf(reply.problem, true));
        else if (reply) resolve();
        else reject(new Problem({ status: 0, code: "offline" }));
      };
      const id = this.#request({ op: "move", game: this.#game, ...request }, settle);
      const heard = this.#messages;
      // A socket that has said nothing at all is dead, and would miss the next Fire too.
      const timer = setTimeout(() => (this.#messages === heard ? this.close() : this.#settle(id)), patienceMs);
    });
  }

  /** Does not wait for the browser, which can take minutes to give up on a dead connection. */
  close() {
    if (!this.#open) return;
    this.#open = false;
    clearTimeout(this.#watchdog);
    this.#socket.close();
    for (const id of this.#awaited.keys()) this.#settle(id);
    this.#onClose();
  }

  /**
   * @param {object} request
   * @param {(reply?: SocketReply) => void} settle Gets no reply if none came.
   */
  #request(request, settle) {
    const id = ++this.#requests;
    this.#awaited.set(id, { settle });
    this.#socket.send(JSON.stringify({ id, ...request }));
    return id;
  }

  /** @param {SocketMessage} message */
  #hear(message) {
    this.#messages++;
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.close(), SILENCE_MS);
    if ("unfollowed" in message) return this.close();
    if ("update" in message) {
      this.#seq = message.update.game.seq;
      this.#onUpdate(message.update);
    } else if ("status" in message) {
      Object.assign(this.#awaited.get(message.id) ?? {}, { reply: message });
    }
    for (const [id, { reply }] of this.#awaited) if (reply && (reply.seq ?? 0) <= this.#seq) this.#settle(id);
  }

  /** @param {unknown} id */
  #settle(id) {
    const request = this.#awaited.get(id);
    this.#awaited.delete(id);
    request?.settle(request.reply);
  }
}
