// Four connected players a table, each passing when the server's push says that it is their turn.
// Arguments: rest|socket|boardgame|colyseus, port, tables, passes. Prints a line when seated, starts on a line of input, and reports in JSON.

const { once } = require("node:events");
const { Agent, request } = require("node:http");
const { json } = require("node:stream/consumers");
const { setTimeout: rest } = require("node:timers/promises");

const [system, ...numbers] = process.argv.slice(2);
const [port, tableCount, passCount] = numbers.map(Number);
const SEATS = [0, 1, 2, 3];
// boardgame.io saves after it has pushed. With no rest, a lone table would be timing the save of the pass before.
const REST_MS = tableCount === 1 ? 25 : 0;
const agent = new Agent({ keepAlive: true });
let callers = 0;

/** As a proxy would name a caller. From one address, Vatra's rates would refuse this many new guests. */
function anotherAddress() {
  callers += 1;
  return { "X-Forwarded-For": `10.${process.pid % 256}.${(callers >> 8) % 256}.${callers % 256}` };
}

function open(path, token, body) {
  const identity = token ? { Authorization: `Bearer ${token}` } : anotherAddress();
  const headers = { "Content-Type": "application/json", ...identity };
  const options = { host: "127.0.0.1", port, path, agent, headers, method: body ? "POST" : "GET" };
  return new Promise((resolve, reject) => {
    const answered = (response) =>
      response.statusCode < 300 ? resolve(response) : reject(new Error(`${path} answered ${response.statusCode}`));
    request(options, answered).on("error", reject).end(body && JSON.stringify(body));
  });
}

const post = async (path, body, token) => json(await open(path, token, body));

async function startVatra() {
  const tokens = [];
  for (const _ of SEATS) tokens.push((await post("/api/v1/guests", { display_name: "Bench" })).token);
  const setup = { visibility: "public", options: { turn_seconds: 600 } };
  const { id } = await post("/api/v1/games", setup, tokens[0]);
  const path = `/api/v1/games/${id}`;
  for (const seat of SEATS.slice(1)) {
    await post(`${path}/join`, {}, tokens[seat]);
    await post(`${path}/agree`, { revision: 1 }, tokens[seat]);
  }
  await post(`${path}/start`, {}, tokens[0]);
  return { id, path, tokens };
}

/** Each system's table calls `offer(passesSoFar, makeThePass)` when a seat hears that it is to move. */
const seatAt = {
  async socket(offer) {
    const WebSocket = require("ws");
    const { id, tokens } = await startVatra();
    for (const seat of SEATS) {
      const socket = new WebSocket(`ws://127.0.0.1:${port}/api/v1/socket`, { headers: anotherAddress() });
      const send = (op, fields) => socket.send(JSON.stringify({ id: op, op, ...fields }));
      await once(socket, "open");
      send("hello", { token: tokens[seat] });
      send("follow", { game: id });
      await new Promise((following) =>
        socket.on("message", (frame) => {
          const { update, problem } = JSON.parse(frame);
          if (problem) throw new Error(problem.detail);
          if (!update) return;
          const { hand, you } = update.game;
          const move = () => send("move", { game: id, move: "pass", body: { card: you.cards[0] } });
          if (hand.turn === seat) offer(hand.passes, move);
          following();
        }),
      );
    }
  },

  async colyseus(offer) {
    const client = new (require("colyseus.js").Client)(`ws://127.0.0.1:${port}`);
    let roomId;
    for (const seat of SEATS) {
      const room = await (roomId ? client.joinById(roomId) : client.create("passing"));
      roomId = room.roomId;
      await new Promise((following) => {
        room.onMessage("table", ({ turn, passes, own }) => {
          if (turn === seat) offer(passes, () => room.send("pass", own[0]));
          following();
        });
        room.send("follow");
      });
    }
  },

  async rest(offer) {
    const { path, tokens } = await startVatra();
    for (const seat of SEATS) {
      const stream = (await open(`${path}/stream`, tokens[seat])).setEncoding("utf8");
      let unfinished = "";
      stream.on("data", (text) => {
        const frames = (unfinished + text).split("\n\n");
        unfinished = frames.pop();
        for (const data of frames.flatMap((frame) => frame.split("data: ").slice(1))) {
          const { game } = JSON.parse(data);
          const move = () => post(`${path}/pass`, { card: game.you.cards[0] }, tokens[seat]);
          if (game.hand.turn === seat) offer(game.hand.passes, move);
        }
      });
      await once(stream, "data");
    }
  },

  async boardgame(offer) {
    const connect = require("socket.io-client");
    const match = (await post("/games/passing/create", { numPlayers: SEATS.length })).matchID;
    const secrets = [];
    for (const seat of SEATS) {
      const joined = await post(`/games/passing/${match}/join`, { playerID: `${seat}`, playerName: "Bench" });
      secrets.push(joined.playerCredentials);
    }
    for (const seat of SEATS) {
      const who = { playerID: `${seat}`, credentials: secrets[seat] };
      const socket = connect(`http://127.0.0.1:${port}/passing`, { forceNew: true, transports: ["websocket"] });
      const hear = (state) => {
        const payload = { type: "pass", args: [state.G.own[0]], ...who };
        const move = () => socket.emit("update", { type: "MAKE_MOVE", payload }, state._stateID, match, who.playerID);
        if (state.ctx.currentPlayer === who.playerID) offer(state._stateID, move);
      };
      socket.on("update", (_, state) => hear(state));
      socket.emit("sync", match, who.playerID, who.credentials, SEATS.length);
      hear(await new Promise((synced) => socket.once("sync", (_, { state }) => synced(state))));
    }
  },
};

/** Seats a table, and returns the function that plays it and gives each pass's time to reach the next seat. */
async function table() {
  const moves = [];
  let wake = () => {};
  await seatAt[system]((passes, move) => {
    moves[passes] = move;
    wake();
  });
  return async () => {
    const times = [];
    for (let passes = 0; passes < passCount; passes++) {
      if (REST_MS) await rest(REST_MS);
      const sentAt = performance.now();
      moves[passes]();
      while (!moves[passes + 1]) await new Promise((resolve) => (wake = resolve));
      times.push(performance.now() - sentAt);
    }
    return times;
  };
}

async function main() {
  setTimeout(() => process.exit(1), 120_000);
  const games = [];
  while (games.length < tableCount) games.push(await table());
  await rest(500);
  console.log("seated");
  await once(process.stdin, "data");
  const startedAt = performance.now();
  const times = (await Promise.all(games.map((play) => play()))).flat().sort((a, b) => a - b);
  const rate = (1000 * times.length) / (performance.now() - startedAt);
  process.stdout.write(JSON.stringify({ rate, heard_ms: times[times.length >> 1] }), () => process.exit());
}

main();
