import assert from "node:assert/strict";
import { test } from "node:test";
import { nextTick, secondsLeft } from "#js/game/clocks.js";
import { lobby } from "#js/game/lobby.js";
import { blank, hear, tick } from "#js/game/state.js";
import { after, textOf, view, you } from "./games.js";

const opened = (changes, now = 0) => hear(blank(), { game: view(changes) }, now);
const fire = { phase: "reacting", hand: { number: 1, fire: { id: "fire-1" } } };

test("a view that an answer has overtaken is dropped, but its events are told, and only once", () => {
  const update = { game: view({ seq: 11 }), events: [{ seq: 11 }] };
  const state = hear(opened({ seq: 12 }), update, 0);
  assert.deepEqual([state.game.seq, state.events], [12, [{ seq: 11 }]]);
  assert.equal(hear(state, update, 0).events, state.events);
});

test("another game begins with nothing of the last", () => {
  const before = { ...opened({ seq: 99 }), tally: [{}], linkCopied: true, lastEvent: 99 };
  assert.deepEqual(hear(before, { game: view({ id: "second" }) }, 0), opened({ id: "second" }));
});

test("the card that came is marked until one leaves, and a deal marks none", () => {
  const steps = [
    [{ you: you(["AS", "KS", "QS", "QH", "KD"]) }, "KD"],
    [{ you: you(["AS", "KS", "QS", "QH", "KD"]) }, "KD"],
    [{ you: you(["KS", "QS", "QH", "KD"]) }, ""],
    [{ you: you(["AH", "KS", "QS", "QH"]), hand: { number: 2 } }, ""],
  ];
  let state = opened();
  for (const [changes, marked] of steps) {
    state = hear(state, { game: view(changes) }, 0);
    assert.equal(state.receivedCard, marked);
  }
});

test("a race is timed from one frame, however often its Fire is heard", () => {
  const state = opened(fire);
  const shown = { ...state, race: { ...state.race, shownAt: 16 } };
  assert.equal(hear(shown, { game: view(fire) }, 500).race.shownAt, 16);
  const next = view({ ...fire, hand: { number: 2, fire: { id: "fire-2" } } });
  assert.equal(hear(shown, { game: next }, 9000).race.shownAt, Infinity);
});

test("a seat shows its latest emote for a while, and a Fire clears them all", () => {
  const sending = (state, seat, emote, now) => hear(state, { game: view(), emotes: [{ seat, emote }] }, now);
  const state = sending(sending(sending(opened(), 1, "wow", 0), 2, "wave", 0), 1, "laugh", 2000);
  const shown = ({ emotes }) => emotes.map(({ emote }) => emote);
  assert.deepEqual(shown(state), ["wave", "laugh"]);
  assert.deepEqual(shown(tick(state, nextTick(state))), ["laugh"]);
  assert.deepEqual(shown(hear(state, { game: view(fire) }, 2001)), []);
});

test("an update without events hints at a new tally, unless it brings an emote", () => {
  const news = (update) => hear(opened(), { game: view(), events: [], ...update }, 0).outsideChanges;
  assert.deepEqual(
    [news({}), news({ emotes: [{ seat: 1, emote: "wow" }] }), news({ events: [{ seq: 11 }] })],
    [1, 0, 0],
  );
});

test("a deadline is counted from the server's time", () => {
  assert.equal(secondsLeft(tick(opened({ deadline: after(30) }, 5000), 7500)), 27.5);
});

test("a page wakes once for each second that its clock shows, and then never", () => {
  const wakings = [];
  for (let state = opened({ deadline: after(600) }); Number.isFinite(nextTick(state)); ) {
    state = tick(state, nextTick(state));
    wakings.push(secondsLeft(state));
  }
  assert.deepEqual(wakings, [...Array(31).keys()].reverse());
});

test("a newcomer's clock at a quick table is their own, and not that of the first seat to be freed", () => {
  const state = opened({
    phase: "lobby",
    quick: true,
    deadline: after(4),
    you: { ...you([], "agree"), agree_by: after(30) },
  });
  assert.match(textOf(lobby(state)), /Agree in time to keep your seat. 30 s/);
});
