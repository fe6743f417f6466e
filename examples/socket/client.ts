// Plays a game against bots over the WebSocket, on types that openapi-typescript makes from the reference.
// Run it from the checkout with: npm run example -- http://127.0.0.1:8000

import { once } from "node:events";
import type { components } from "vatra-api";
import WebSocket from "ws";

type Schemas = components["schemas"];

const api = `${process.argv[2] ?? "http://127.0.0.1:8000"}/api/v1`;

async function post<Answer, Body>(path: string, body: Body, token?: string): Promise<Answer> {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(api + path, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(((await response.json()) as Schemas["ProblemDetails"]).detail);
  return (await response.json()) as Answer;
}

function choose({ you, hand }: Schemas["GameView"]): Schemas["Move"] | undefined {
  if (!you) return undefined;
  if (you.actions.includes("start")) return { move: "start" };
  if (you.actions.includes("slam") && hand?.fire) return { move: "slam", body: { fire_id: hand.fire.id } };
  if (you.actions.includes("fire")) return { move: "fire" };
  if (you.actions.includes("name")) return { move: "name", body: { card: "QH" } };
  if (you.actions.includes("reveal")) return { move: "reveal", body: { all: true } };
  const worth = (card: string) => you.cards.filter((held) => held[0] === card[0]).length + Math.random();
  const [spare] = you.passable.map((card) => ({ card, worth: worth(card) })).sort((a, b) => a.worth - b.worth);
  return spare && { move: "pass", body: { card: spare.card } };
}

function tell(event: Schemas["Event"], { seats }: Schemas["GameView"]): void {
  if (event.type === "fire_called") console.log(`FIRE! ${seats[event.seat]?.label} shows ${event.cards.join(" ")}.`);
  if (event.type === "game_finished") console.log(`${seats[event.loser]?.label} loses.`);
  if (event.type === "game_aborted") console.log("Nobody loses.");
}

async function main(): Promise<void> {
  const { token } = await post<Schemas["Session"], Schemas["NewGuest"]>("/guests", { display_name: "Example" });
  const setup = { options: { bot_delay_ms: 50 } };
  const { id: game } = await post<Schemas["GameView"], Schemas["TableSetup"]>("/games", setup, token);
  for (let bots = 0; bots < 3; bots++) await post<unknown, Schemas["NewBot"]>(`/games/${game}/bots`, {}, token);

  const socket = new WebSocket(`${api.replace("http", "ws")}/socket`);
  const send = (request: Schemas["SocketRequest"]) => socket.send(JSON.stringify(request));
  await once(socket, "open");
  send({ id: "hello", op: "hello", token });
  send({ id: "follow", op: "follow", game });
  socket.on("message", (frame) => {
    const message: Schemas["SocketMessage"] = JSON.parse(frame.toString());
    if ("update" in message) {
      if (message.update.emotes) return; // the game has not moved on
      const view = message.update.game;
      for (const event of message.update.events) tell(event, view);
      const move = choose(view);
      if (move) send({ id: view.seq, op: "move", game, ...move });
      else if (view.finished_at) socket.close();
    } else if (message.problem && message.problem.status !== 409) {
      throw new Error(message.problem.detail); // a 409 only says that the table has moved on
    }
  });
}

main();
