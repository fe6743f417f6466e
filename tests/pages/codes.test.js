import assert from "node:assert/strict";
import { test } from "node:test";
import { readCode } from "#js/lib/codes.js";

const SECRET = "BCDF2345GHJK6789";
const GROUPED = "BCDF-2345-GHJK-6789";
const ID = "0b9f6c1e-7a3d-4e52-9c88-2345d6789bcd";
const SITE = "http://192.168.2.23:8000";

test("a sign-in code is found however it is written", () => {
  for (const text of [
    SECRET,
    GROUPED,
    " bcdf 2345\nghjk 6789 ",
    "BCDF – 2345 – GHJK – 6789",
    "BCDF\u20112345\u2011GHJK\u200b\u20116789",
    [...SECRET].join(" "),
    `${SITE}/account#code=${GROUPED}`,
    `${SITE}/account%23code%3D${GROUPED}`.toLowerCase(),
    `${SITE}/account?next=/join/MNPQRSTV#code=${GROUPED}`,
    `${SITE}/join/${SECRET}`,
    `Your card for 2025 ${GROUPED}, see you at 7!`,
    `Tvoj kôd: bcdf 2345 ghjk 6789.`,
  ])
    assert.deepEqual(readCode(text), { signInCode: SECRET }, text);
});

test("an invitation leads to its page", () => {
  for (const [text, address] of [
    ["MNPQRSTV", "/join/MNPQRSTV"],
    [" mnpq-rstv ", "/join/MNPQRSTV"],
    ["m n p q r s t v", "/join/MNPQRSTV"],
    ["ae23 uy45", "/join/AE23UY45"],
    ["Join with mnpq rstv at 2030, thx", "/join/MNPQRSTV"],
    ["Turnir u 8 MNPQRST!", "/join/MNPQRST"],
    [`Come! ${SITE}/join/MNPQRSTV. The code is MNPQRSTV`, "/join/MNPQRSTV"],
    [`${SITE}/JOIN/mnpq%20rstv`, "/join/MNPQRSTV"],
    [`${SITE}/join/${ID}`, `/join/${ID}`],
    [`${SITE}/games/${ID}`, `/join/${ID}`],
    [`${SITE}/games/${ID}/?lang=hr&code=MNPQRSTV`, "/join/MNPQRSTV"],
    [`(${SITE}/games/${ID}/screen?code=MNPQRSTV)`, `/games/${ID}/screen?code=MNPQRSTV`],
    [`${SITE}/games/${ID}/hands`, `/games/${ID}/hands`],
    [`${SITE}/tournaments/${ID}`, `/tournaments/${ID}`],
    [`${SITE}/tournaments/${ID}?code=MNPQRST`.toUpperCase(), `/tournaments/${ID}?code=MNPQRST`],
    [`${SITE}/tournaments/${ID}/screen?code=MNPQRST`, `/tournaments/${ID}/screen?code=MNPQRST`],
    ["mnpqr stv23", "/join/MNPQRSTV23"],
    ["Our group is MNPQRSTV23, see you", "/join/MNPQRSTV23"],
    [`${SITE}/join/MNPQRSTV23`, "/join/MNPQRSTV23"],
    [`Thursday! ${SITE}/circles/${ID}?code=MNPQRSTV23.`, `/circles/${ID}?code=MNPQRSTV23`],
    [`${SITE}/circles/${ID}/score-sheet`, `/circles/${ID}`],
    [`${SITE}/games/${ID}/screen?code=${SECRET}`, `/games/${ID}/screen`],
  ])
    assert.deepEqual(readCode(text), { address }, text);
});

test("no part of a sign-in code with one slip in it reaches an address", () => {
  const secret = "BCDFGHJKMNPQRSTV";
  for (const size of [1, 2, 4, 8, 16])
    for (const separator of [" ", "-"])
      for (const slip of ["", "O", "BB"])
        for (let at = 0; at < secret.length; at++) {
          const groups = [...secret].with(at, slip).map((each, index) => (index % size ? each : separator + each));
          const typed = groups.join("").trim();
          for (const text of [typed, `my code: ${typed}`, `${SITE}/account#code=${typed}`])
            assert.equal(readCode(text)?.address, undefined, text);
        }
});

test("anything else is no code", () => {
  for (const text of [
    "",
    " ",
    "hello there",
    "MNPQRS",
    "strawberry",
    "%E0%A4",
    `${SITE}/rules`,
    "vatra_MNPQRSTV_x1",
    "Šaljem kôd",
  ])
    assert.equal(readCode(text), null, text);
});
