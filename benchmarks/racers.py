"""Tables of thirteen that race until they are stopped, and print each race as a line of JSON.

They run as a process of their own, so that making the load does not hold up their slams.
"""

import asyncio
import random
import sys
import time
from functools import partial
from typing import NamedTuple

import msgspec
import uvloop

from benchmarks.client import PATIENCE_SECONDS, Client, Json
from benchmarks.tables import Table

_TRUE_REACTIONS_MS = range(200, 200 + 12 * 40, 40)
_LONGEST_ROUND_TRIP_MS = 250
_SEATS = 1 + len(_TRUE_REACTIONS_MS)
_VOID: Json = {"loser": None, "reactions": []}  # stands in for the result that a void hand lacks


class Race(msgspec.Struct):
    slowest: int
    loser: int | None  # None for a void hand
    last_to_arrive: int | None
    refused_slams: int
    overslept_ms: list[float]


class _Fire(NamedTuple):
    id: str
    heard_at: float


class _Slam(NamedTuple):
    taken: bool
    overslept_ms: float


async def _race_at(port: int, tables: int) -> None:
    client, dice = Client(port), random.Random(1)
    tokens = await client.guests(_SEATS)
    await asyncio.gather(*(_race_on(client, tokens, dice) for _ in range(tables)))


async def _race_on(client: Client, tokens: list[str], dice: random.Random) -> None:
    while True:
        table = await Table.start(client, tokens, connected=False, losses_to_end=5)
        fires: list[asyncio.Queue[_Fire]] = [asyncio.Queue() for _ in tokens]
        table.streams = [
            await client.follow(table.path, token, partial(_hear, queue))
            for token, queue in zip(tokens, fires, strict=True)
        ]
        while (view := await table.next_hand())["phase"] == "passing":
            race = await _race(table, view["hand"]["number"], fires, dice)
            print(msgspec.json.encode(race).decode(), flush=True)
        table.close()


def _hear(fires: asyncio.Queue[_Fire], update: bytes) -> None:
    if b'"fire_called"' in update:
        heard_at = time.monotonic()
        fire_id = next(event["fire_id"] for event in msgspec.json.decode(update)["events"] if "fire_id" in event)
        fires.put_nowait(_Fire(fire_id, heard_at))


async def _race(table: Table, hand: int, fires: list[asyncio.Queue[_Fire]], dice: random.Random) -> Race:
    caller = await table.play_to_a_set()
    racers = dice.sample([seat for seat in range(_SEATS) if seat != caller], _SEATS - 1)  # quickest first
    slamming = asyncio.gather(
        *(
            _slam(table, seat, fires[seat], reaction_ms, dice.uniform(0, _LONGEST_ROUND_TRIP_MS))
            for seat, reaction_ms in zip(racers, _TRUE_REACTIONS_MS, strict=True)
        )
    )
    async with asyncio.timeout(PATIENCE_SECONDS):
        slams, _, _ = await asyncio.gather(slamming, table.do(caller, "fire"), fires[caller].get())
    results = (await table.next_hand())["results"]  # the verdict may come a moment after the last slam's answer
    result = next((each for each in results if each["hand"] == hand), _VOID)
    arrivals = {each["elapsed_ms"]: each["seat"] for each in result["reactions"] if each["elapsed_ms"] is not None}
    return Race(
        slowest=racers[-1],
        loser=result["loser"],
        last_to_arrive=arrivals[max(arrivals)] if arrivals else None,
        refused_slams=sum(not slam.taken for slam in slams),
        overslept_ms=[slam.overslept_ms for slam in slams],
    )


async def _slam(table: Table, seat: int, fires: asyncio.Queue[_Fire], reaction_ms: int, round_trip_ms: float) -> _Slam:
    fire = await fires.get()
    due = fire.heard_at + (round_trip_ms + reaction_ms) / 1000  # Fire's way down, the player, the slam's way up
    await asyncio.sleep(due - time.monotonic())
    overslept_ms = (time.monotonic() - due) * 1000
    return _Slam(await table.attempt(seat, "slam", {"fire_id": fire.id, "reaction_ms": reaction_ms}), overslept_ms)


if __name__ == "__main__":
    uvloop.run(_race_at(*map(int, sys.argv[1:])))
