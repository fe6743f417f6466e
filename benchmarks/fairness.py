"""Does the slowest racer lose, when connections differ by far more than the racers do?"""

import asyncio
import random
from functools import partial

import httpx
import msgspec
import uvloop
from tqdm import tqdm

from benchmarks import services
from benchmarks.client import Client, Json
from benchmarks.load import Load
from benchmarks.peak import peak_rate
from benchmarks.tables import Table
from tests.support.stack import Stack

_RACES = 300
_TABLES = 3  # they play flat out, on top of the load, so more would take the server well past half of its peak
_TRUE_REACTIONS_MS = range(200, 200 + 12 * 40, 40)
_LONGEST_ROUND_TRIP_MS = 250


def run() -> None:
    rate = peak_rate() / 2
    with services.production() as stack:
        *_, username, _, _, _, password = stack.manage(
            "demo", "--games", 60, "--players", 6, "--seed", 1
        ).stdout.split()
        uvloop.run(_measure(stack, rate, {"username": username, "password": password}))


async def _measure(stack: Stack, rate: float, credentials: Json) -> None:
    client, dice = Client(stack.port("web")), random.Random(1)
    load, tokens = await Load.seat(client, 240), await client.guests(13)
    verdicts: list[tuple[bool, bool]] = []

    async def race_on() -> None:
        while len(verdicts) < _RACES:
            table = await Table.start(client, tokens, connected=False, losses_to_end=5)
            fires: list[asyncio.Queue[str]] = [asyncio.Queue() for _ in tokens]
            table.streams = [
                await client.follow(table.path, token, partial(_hear, queue))
                for token, queue in zip(tokens, fires, strict=True)
            ]
            while len(verdicts) < _RACES and (await table.next_hand())["phase"] == "passing":
                verdicts.append(await _race(table, fires, dice))
                bar.update()
            table.close()

    with tqdm(total=_RACES, desc="races", leave=False) as bar:
        async with load.running(rate):
            racing = asyncio.gather(*(race_on() for _ in range(_TABLES)))
            exports = await _sign_in_and_export(stack, credentials, until=racing)
            await racing
    fair, fair_unreported = (sum(column) for column in zip(*verdicts[:_RACES], strict=True))
    print(f"{_RACES} races, beside {load.rate(200):.0f} passes/s and {exports} sign-ins with an export")
    print(f"the truly slowest lost {fair} ({fair / _RACES:.1%})")
    print(f"judged by elapsed_ms, as without reaction_ms: {fair_unreported} ({fair_unreported / _RACES:.1%})")


def _hear(fires: asyncio.Queue[str], update: bytes) -> None:
    if b'"fire_called"' in update:
        fires.put_nowait(
            next(event["fire_id"] for event in msgspec.json.decode(update)["events"] if "fire_id" in event)
        )


async def _race(table: Table, fires: list[asyncio.Queue[str]], dice: random.Random) -> tuple[bool, bool]:
    caller = await table.play_to_a_set()
    racers = dice.sample([seat for seat in range(13) if seat != caller], 12)  # quickest first

    async def react(seat: int, reaction_ms: int, round_trip_ms: float) -> None:
        fire_id = await fires[seat].get()
        await asyncio.sleep((round_trip_ms + reaction_ms) / 1000)  # Fire's way down, the player, the slam's way up
        await table.do(seat, "slam", {"fire_id": fire_id, "reaction_ms": reaction_ms})

    reactions = [
        react(seat, ms, dice.uniform(0, _LONGEST_ROUND_TRIP_MS))
        for seat, ms in zip(racers, _TRUE_REACTIONS_MS, strict=True)
    ]
    await asyncio.gather(*reactions, table.do(caller, "fire"), fires[caller].get())
    result = (await table.view())["results"][-1]
    last_to_arrive = max(result["reactions"], key=lambda reaction: reaction["elapsed_ms"])["seat"]
    return result["loser"] == racers[-1], last_to_arrive == racers[-1]


async def _sign_in_and_export(stack: Stack, credentials: Json, until: asyncio.Future[list[None]]) -> int:
    exports = 0
    async with httpx.AsyncClient(base_url=f"{stack.url()}/api/v1", trust_env=False, timeout=30) as http:
        while not until.done():
            token = (await http.post("/tokens", json=credentials)).json()["token"]
            export = f"/players/{credentials['username']}/games?format=csv"
            (await http.get(export, headers={"Authorization": f"Bearer {token}"})).raise_for_status()
            exports += 1
            await asyncio.wait([until], timeout=2)
    return exports
