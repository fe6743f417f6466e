// Passing cards to the left on Colyseus, which has no store. So that the work is equal, a pass is committed with its
// event and its history row before anyone hears of it. Its argument is the port.

const { Room, Server } = require("@colyseus/core");
const { WebSocketTransport } = require("@colyseus/ws-transport");
const { Pool } = require("pg");

const SEATS = 4;
const pool = new Pool({ connectionString: process.env.DATABASE_URL });

const SCHEMA = `
  CREATE TABLE colyseus_game (id text PRIMARY KEY, passes integer NOT NULL, held text NOT NULL);
  CREATE TABLE colyseus_event (game text REFERENCES colyseus_game, seq integer, data jsonb, PRIMARY KEY (game, seq));
  CREATE TABLE colyseus_pass (
    game text REFERENCES colyseus_game, seq integer, giver integer, card integer, PRIMARY KEY (game, seq)
  )`;
const COMMIT = {
  name: "commit",
  text: `
    WITH game AS (UPDATE colyseus_game SET passes = passes + 1, held = $3 WHERE id = $1 AND passes = $2 RETURNING *),
    logged AS (INSERT INTO colyseus_event SELECT id, passes, $4 FROM game)
    INSERT INTO colyseus_pass SELECT id, passes, $5, $6 FROM game`,
};

class Passing extends Room {
  maxClients = SEATS;
  passes = 0;
  held = Array.from({ length: SEATS }, (_, seat) => Array.from({ length: 4 }, (_, place) => seat + SEATS * place));

  async onCreate() {
    this.patchRate = 0;
    this.onMessage("follow", (client) => this.tell(client));
    this.onMessage("pass", (client, card) => this.pass(this.clients.indexOf(client), card));
    await pool.query("INSERT INTO colyseus_game VALUES ($1, 0, $2)", [this.roomId, JSON.stringify(this.held)]);
  }

  async pass(giver, card) {
    if (giver !== this.passes % SEATS || !this.held[giver].includes(card)) return;
    const receiver = (giver + 1) % SEATS;
    const held = this.held.map((own, seat) => (seat === receiver ? [...own, card] : own.filter((c) => c !== card)));
    const values = [this.roomId, this.passes, JSON.stringify(held), { giver, receiver, card }, giver, card];
    const { rowCount } = await pool.query({ ...COMMIT, values });
    if (rowCount === 0) return;
    Object.assign(this, { held, passes: this.passes + 1 });
    for (const client of this.clients) this.tell(client);
  }

  tell(client) {
    const { passes, held } = this;
    const own = held[this.clients.indexOf(client)];
    client.send("table", { turn: passes % SEATS, passes, own, sizes: held.map((cards) => cards.length) });
  }
}

const server = new Server({ greet: false, transport: new WebSocketTransport() });
server.define("passing", Passing);
pool.query(SCHEMA).then(() => server.listen(Number(process.argv[2]), "127.0.0.1"));
