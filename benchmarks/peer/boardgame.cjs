// Passing cards to the left, as a developer would write it on boardgame.io. Its argument is the port.

const { PostgresStore } = require("bgio-postgres");
const { INVALID_MOVE } = require("boardgame.io/core");
const { Server } = require("boardgame.io/server");

function deal({ ctx, random }) {
  const cards = random.Shuffle(Array.from({ length: 4 * ctx.numPlayers }, (_, card) => card));
  return { held: Array.from({ length: ctx.numPlayers }, () => cards.splice(0, 4)) };
}

function pass({ G, playerID }, card) {
  const seat = Number(playerID);
  const place = G.held[seat].indexOf(card);
  if (place < 0) return INVALID_MOVE;
  G.held[(seat + 1) % G.held.length].push(...G.held[seat].splice(place, 1));
}

const passing = {
  name: "passing",
  setup: deal,
  moves: { pass: { move: pass, client: false, redact: true } },
  turn: { maxMoves: 1 },
  playerView: ({ G, playerID }) => ({ own: G.held[playerID], sizes: G.held.map((cards) => cards.length) }),
  disableUndo: true,
};

const db = new PostgresStore(process.env.DATABASE_URL, { logging: false });
const peer = Server({ games: [passing], db, origins: [true] });
// Its own `listen` takes no address, and would open the port to the network.
peer.app.listen = (port, listening) => peer.app.server.listen({ port, host: "127.0.0.1" }, listening);
peer.run(Number(process.argv[2]));
