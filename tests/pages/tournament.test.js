import assert from "node:assert/strict";
import { test } from "node:test";
import { byId, render } from "#js/lib/dom.js";
import { offer } from "#js/lib/plans.js";
import { whatDecided } from "#js/lib/points.js";
import { endsWithout, tablesThatNeed } from "#js/tournament/consequences.js";
import { fit, LEGIBLE } from "#js/tournament/fitting.js";
import { isDecided, isOver, mayAgree, mayGoOn, roundsPlayed, stage } from "#js/tournament/progress.js";
import { asSetup, setupForm } from "#js/tournament/setup.js";
import { address } from "#js/tournament/state.js";

const SUITS = ["spades", "hearts", "diamonds", "clubs"];
const penalties = (text) => Object.fromEntries(SUITS.map((suit) => [suit, `${text} ${suit}`]));

function tournament(phases, changes) {
  const players = (game) => [..."abc"].map((letter) => ({ player_id: letter + game, points: null }));
  const tables = phases.map((phase, game) => ({ phase, game, players: players(game) }));
  const counts = { tables_in_play: tables.filter((table) => !isOver(table)).length, unranked: 0 };
  return {
    phase: "playing",
    round: 2,
    final: false,
    tables,
    counts,
    entrants: [{ player_id: "a" }],
    you: {},
    ...changes,
  };
}

test("a round counts as played once each of its tables has ended or been called off", () => {
  assert.equal(roundsPlayed(tournament(["finished", "naming"])), 1);
  assert.equal(roundsPlayed(tournament(["finished", "aborted"])), 2);
});

test("the standings are out of date after a round, but not after each table", () => {
  assert.equal(stage(tournament(["passing"], { round: 1 })), "");
  assert.equal(stage(tournament(["passing", "passing"])), stage(tournament(["finished", "passing"])));
  assert.notEqual(stage(tournament(["finished", "passing"])), stage(tournament(["finished", "finished"])));
});

test("the standings are out of date when someone comes late, or a guest's entry becomes an account's", () => {
  const stages = [["a"], ["a", "b"], ["c"]].map((ids) =>
    stage(tournament(["finished"], { you: null, entrants: ids.map((player_id) => ({ player_id })) })),
  );
  assert.equal(new Set(stages).size, 3);
});

test("a finished tournament may go on until the moment that the server names", () => {
  const until = (extendable_until) => mayGoOn(tournament([], { phase: "finished", extendable_until }));
  assert.deepEqual(["2999-01-01T00:00:00Z", "2020-01-01T00:00:00Z", null].map(until), [true, false, false]);
});

test("losing a table ends the tournament only if it is the last of a last round that was played", () => {
  const ends = (phases, rounds = 2) => {
    const night = tournament(phases, { rounds });
    return endsWithout(night, tablesThatNeed(night, "a0"));
  };
  assert.equal(ends(["lobby", "finished"]), true);
  assert.equal(ends(["lobby", "finished"], 3), false);
  assert.equal(ends(["lobby", "passing"]), false);
  assert.equal(ends(["lobby", "aborted"]), false);
  assert.equal(ends(["passing", "finished"]), false);
});

test("any number of tables fits a projector legibly, and no page is empty", () => {
  const space = { width: 46, height: 24 };
  for (let count = 1; count <= 167; count++)
    for (const height of [7, 10, 22]) {
      const { pages, each, columns, rows, scale } = fit(count, { width: 14, height }, space);
      assert.ok(scale >= LEGIBLE && columns * rows >= each);
      assert.ok(columns * 14 * scale < space.width + 0.01 && rows * height * scale < space.height + 0.01);
      assert.ok(pages * each >= count && (pages - 1) * each < count);
    }
});

test("each of those who are level on points is told what decided their place", () => {
  const rows = [
    { rank: 1, decided_by_final: true },
    { rank: 2, decided_by: "losses", losses: 0 },
    { rank: 3, decided_by: "time", mean_counted_ms: 312 },
    { rank: 4, mean_counted_ms: 340 },
    { rank: 5 },
  ];
  const notes = (standings) => standings.map((_, index) => [whatDecided(standings, index)].flat().join(""));
  assert.deepEqual(notes(rows), [
    "won the final table",
    "ahead on fewer losses (0)",
    "ahead on time (312 ms)",
    "behind on time (340 ms)",
    "",
  ]);
  assert.equal(notes([rows[1], rows[4]])[1], "");

  const pair = (rank, mean_counted_ms, decided_by) => [
    { rank, mean_counted_ms },
    { rank, mean_counted_ms, decided_by },
  ];
  assert.deepEqual(notes([...pair(1, 163, "time"), ...pair(3, 170, null)]), [
    "ahead on time (163 ms)",
    "ahead on time (163 ms)",
    "behind on time (170 ms)",
    "behind on time (170 ms)",
  ]);
});

test("the podium waits for the last game, and for the standings that have it", () => {
  const [playing, ended] = ["naming", "finished"].map((phase) => tournament([phase], { phase: "finished" }));
  assert.deepEqual(
    [isDecided(playing, stage(playing)), isDecided(ended, stage(playing)), isDecided(ended, stage(ended))],
    [false, false, true],
  );
});

test("a visitor, a leaver and an entrant who has not agreed are asked to, until the end", () => {
  const yous = [null, { left: true, agreed: true }, { agreed: false }, { agreed: true }];
  assert.deepEqual(
    yous.map((you) => mayAgree(tournament([], { you }))),
    [true, true, true, false],
  );
  assert.equal(mayAgree(tournament([], { you: null, phase: "finished" })), false);
});

test("an address carries the code if there is one", () => {
  assert.equal(address({ id: "t", code: "MNPQRST" }, "/qr", { a: "b" }), "/tournaments/t/qr?code=MNPQRST&a=b");
  assert.equal(address({ id: "t", code: "" }), "/tournaments/t");
});

test("one's own penalties start from the texts on show, and a blank one is caught", () => {
  const plans = ["usual", "other"].map((slug) => ({ slug, name: slug, penalties: penalties(slug) }));
  offer.update({ plans, custom: true, usual: "usual" });
  const draw = () =>
    render(
      byId("page"),
      setupForm({}, "Save", () => {}),
    );
  draw();
  for (const plan of ["other", ""]) {
    document.querySelector(`[name=plan][value="${plan}"]`).click();
    draw();
  }
  const form = document.querySelector("form");
  assert.deepEqual(asSetup(Object.fromEntries(new window.FormData(form))).penalties, penalties("other"));

  const complaintAbout = (value) => {
    Object.assign(form.elements.hearts, { value }).dispatchEvent(new Event("input"));
    return form.elements.hearts.validationMessage;
  };
  for (const blank of ["", "  ", "\u200b"])
    assert.equal(complaintAbout(blank), "Write what the loser does for this suit.");
  assert.equal(complaintAbout("a song"), "");
});
