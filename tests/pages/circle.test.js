import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { asTapped } from "#js/circle/card_games.js";
import { isReady, lineupOf } from "#js/circle/lineup.js";
import { keepSending, outbox, record, tryAgain, undo } from "#js/circle/outbox.js";
import { pad } from "#js/circle/pad.js";
import { matches } from "#js/circle/people.js";
import { shortened } from "#js/circle/standings.js";
import { circlesToShow } from "#js/home/circles.js";
import { setAddress } from "#js/lib/address.js";
import { show } from "#js/lib/page.js";
import { setSession } from "#js/lib/session.js";
import { remember } from "#js/lib/storage.js";

const HOUR_MS = 3_600_000;
const FIRST = { players: ["a1", "b2", "c3"], winner: "a1", loser: "b2" };
const SECOND = { ...FIRST, winner: "c3" };
const requests = [];
const heard = [];
const senders = [];
const settled = () => new Promise(setImmediate);
const members = (...names) => names.map((name) => ({ player_id: name, display_name: name, label: name }));
const sent = () => requests.map(({ method, url }) => `${method} ${url.split("/one")[1]}`);

beforeEach(() => {
  localStorage.clear();
  requests.length = heard.length = 0;
  setAddress("/circles/one/score-sheet");
  setSession({ token: "first", player: { id: "first" } });
  mock.timers.enable({ apis: ["setTimeout", "Date"] });
  mock.method(
    globalThis,
    "fetch",
    (url, options) => new Promise((resolve, reject) => requests.push({ url, ...options, resolve, reject })),
  );
});

afterEach(() => {
  for (const stop of senders.splice(0)) stop();
  mock.reset();
});

async function startSending() {
  senders.push(keepSending((id, score) => heard.push([id, Boolean(score)])));
  await settled();
}

async function answer(body, status = 200) {
  const headers = new Headers({ "Content-Type": "application/json" });
  const text = async () => JSON.stringify(body);
  requests.at(-1).resolve({ ok: status < 400, headers, text, json: async () => ({ status, ...body }) });
  await settled();
}

async function wait(ms) {
  await settled();
  mock.timers.tick(ms);
  await settled();
}

test("games go one at a time, and one that got no answer is repeated under its key", async () => {
  record(FIRST);
  record(SECOND);
  await startSending();
  requests[0].reject(new TypeError());
  await wait(1000);
  await answer({ code: "throttled", params: { seconds: 3 } }, 429);
  await wait(3000);
  await answer({ id: "s1" });
  await answer({ id: "s2" });

  assert.deepEqual(
    requests.map(({ body }) => JSON.parse(body)),
    [FIRST, FIRST, FIRST, SECOND],
  );
  const keys = requests.map(({ headers }) => headers.get("Idempotency-Key"));
  assert.deepEqual(
    keys.map((key) => keys.indexOf(key)),
    [0, 0, 0, 3],
  );
  assert.deepEqual(outbox(), []);
});

test("a game that is undone on its way is deleted once it has arrived", async () => {
  record(FIRST);
  await startSending();
  undo(outbox()[0]);
  assert.deepEqual(asTapped([], outbox()), []);

  await answer({ id: "s1" });
  await answer({});

  assert.deepEqual(sent(), ["POST /scores", "DELETE /scores/s1"]);
  assert.deepEqual([heard, outbox()], [[["s1", false]], []]);
});

test("a saved game goes from the list at once, and counts as deleted if it is gone already", async () => {
  const saved = [{ id: "s1", ...FIRST }];
  undo(asTapped(saved, [])[0]);
  assert.deepEqual(asTapped(saved, outbox()), []);

  await startSending();
  await answer({ code: "not_found" }, 404);

  assert.deepEqual([sent(), heard, outbox()], [["DELETE /scores/s1"], [["s1", false]], []]);
});

test("a refused game is kept for the player to decide, and holds up no other", async () => {
  record(FIRST);
  record(SECOND);
  await startSending();
  await answer({ code: "server_error" }, 500);
  await answer({ id: "s2" });
  assert.deepEqual(
    outbox().map(({ result, problem }) => [result, problem.code]),
    [[FIRST, "server_error"]],
  );

  tryAgain(outbox()[0].key);
  await settled();

  assert.equal(requests[2].headers.get("Idempotency-Key"), requests[0].headers.get("Idempotency-Key"));
});

test("last week's unsent game is not sent unasked", async () => {
  record(FIRST);
  await wait(7 * 24 * HOUR_MS);
  await startSending();
  assert.deepEqual([sent(), outbox()[0].problem.code], [[], "from_an_earlier_evening"]);

  tryAgain(outbox()[0].key);
  await settled();

  assert.deepEqual(sent(), ["POST /scores"]);
});

test("the next player on the device does not send the last one's games", async () => {
  record(FIRST);
  setSession({ token: "second", player: { id: "second" } });
  await startSending();

  assert.deepEqual(sent(), []);
});

test("a doubled tap on either side of the pad records nothing more", async () => {
  show("", () => [pad(members(...FIRST.players))]);
  await settled();

  // Each is a side and a place on it. The first has no caller of Fire yet, and the fourth names the caller as loser.
  for (const [side, place] of ["11", "00", "00", "10", "11", "11", "02", "11"]) {
    document.querySelectorAll(".choices")[side].children[place].click();
    await settled();
  }

  assert.deepEqual(
    outbox().map(({ result }) => result),
    [FIRST, SECOND],
  );
});

test("everyone is offered as playing if they fit, and a remembered lineup drops whoever has left", () => {
  const names = (circle) => lineupOf(circle).map(({ label }) => label);
  const four = { members: members("Dora", "Ana", "Čedo", "Boris") };
  assert.deepEqual([names(four), isReady(four)], [["Ana", "Boris", "Čedo", "Dora"], false]);
  assert.deepEqual(names({ members: members(..."ABCDEFGHIJKLMN") }), []);

  remember("vatra.lineup/circles/one", ["Ana", "Boris", "Dora"]);

  assert.deepEqual([names(four), isReady(four)], [["Ana", "Boris", "Dora"], true]);
  assert.equal(isReady({ members: four.members.slice(1) }), false);
});

test("a name is found by its parts, without its accents", () => {
  for (const search of ["", "sar", " ŠARIĆ  đu", "djuro", "duro"]) assert.ok(matches("Đuro Šarić", search), search);
  assert.ok(!matches("Đuro Šarić", "duro horvat"));
});

test("a long score shows a full table of the best, and the reader", () => {
  const rows = Array.from({ length: 200 }, (_, id) => ({ player: { id } }));

  assert.deepEqual(shortened(rows, 150), [...rows.slice(0, 13), rows[150]]);
  assert.deepEqual(shortened(rows, 2), rows.slice(0, 13));
});

test("the home page hides no group that has a table", () => {
  const circles = [..."abcdefg"].map((id) => ({ id, table: id >= "d" ? "game" : null }));
  const ids = (some, all) =>
    circlesToShow(some, all)
      .map(({ id }) => id)
      .join("");

  assert.deepEqual(
    [ids(circles, false), ids(circles.slice(0, 4), false), ids(circles, true)],
    ["defg", "dab", "defgabc"],
  );
});
