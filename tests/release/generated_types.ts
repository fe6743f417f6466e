// What must compile on the types that openapi-typescript makes, and what must not. Nothing runs it.

import type { components } from "vatra-api";

type Schemas = components["schemas"];

declare function send(request: Schemas["SocketRequest"]): void;
declare function show(fire: Schemas["FireCalledEvent"]): void;
const to = { id: 1, op: "move", game: "id" } as const;

send({ ...to, move: "pass", body: { card: "AS" }, key: "once" });
send({ ...to, move: "slam", body: { fire_id: "id", reaction_ms: 250 } });
send({ ...to, move: "emote", body: { emote: "wave" } });
send({ ...to, move: "reveal" });
send({ ...to, move: "fire" });
send({ ...to, move: "fire", body: {} });
send({ ...to, move: "fire", body: null });

// @ts-expect-error: a misspelt field
send({ ...to, move: "pass", body: { crad: 7 } });
// @ts-expect-error: a misspelt field that is optional
send({ ...to, move: "slam", body: { fire_id: "id", reaction: 250 } });
// @ts-expect-error: a wrong type
send({ ...to, move: "pass", body: { card: 7 } });
// @ts-expect-error: no body
send({ ...to, move: "pass" });
// @ts-expect-error: another move's body
send({ ...to, move: "pass", body: { fire_id: "id" } });
// @ts-expect-error: a body for a move that takes none
send({ ...to, move: "fire", body: { card: "AS" } });
// @ts-expect-error: no such emote
send({ ...to, move: "emote", body: { emote: "yawn" } });

export function hear(message: Schemas["SocketMessage"]): number | undefined {
  if (!("update" in message)) return message.problem?.status;
  for (const event of message.update.events) if (event.type === "fire_called") show(event);
  return message.update.events.at(-1)?.seq;
}

export function loser(entry: Schemas["FeedEntry"]): number | undefined {
  return entry.type === "game.finished" ? entry.data.loser : undefined;
}

export const phaseOf = (view: Schemas["GameView"]): Schemas["Phase"] => view.phase;
export const later: Schemas["Phase"] = "judging";
// @ts-expect-error: this release has no such phase
export const known: Schemas["KnownPhase"] = "judging";
