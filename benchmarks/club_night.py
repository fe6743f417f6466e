"""Seating 500 entrants while other tables race, and a month's standings over 100,000 games."""

import asyncio
import time
from statistics import median
from typing import Any

import httpx
import psycopg
import uvloop
from tqdm import tqdm, trange

from benchmarks import services, stored_games
from benchmarks.client import Client, Json
from benchmarks.tables import Table
from tests.support.stack import Stack

_ENTRANTS, _ROUNDS, _RACING_TABLES = 500, 4, 4
_GAMES = 100_000


def run() -> None:
    with services.production() as stack:
        for size in (5, 3, 13):
            uvloop.run(_seating(Client(stack.port("web")), size))
    _standings()


async def _seating(client: Client, size: int) -> None:
    account = {"username": f"organiser{size}", "password": "a benchmark's password"}
    organiser = (await client.post("/players", body=account))["token"]
    made = await client.post("/tournaments", organiser, {"name": "Bench", "rounds": _ROUNDS, "table_size": size})
    path, tokens = f"/tournaments/{made['id']}", {}
    for token in tqdm(await client.guests(_ENTRANTS), desc="entering", leave=False):
        entrants = (await client.post("/tournaments/join", token, {"code": made["code"]}))["entrants"]
        await client.post(f"{path}/agree", token)
        tokens[entrants[-1]["player_id"]] = token
    alone, beside, seconds = [], [], []
    for _ in trange(_ROUNDS, desc="rounds", leave=False):
        alone += await _slam_while(await _races(client), asyncio.ensure_future(asyncio.sleep(0.5)))
        races, began = await _races(client), time.perf_counter()
        seating = asyncio.ensure_future(client.post(f"{path}/rounds", organiser))
        seating.add_done_callback(lambda _, began=began: seconds.append(time.perf_counter() - began))  # type: ignore[misc]
        beside += await _slam_while(races, seating)
        await _meet_and_part(client, (await seating)["tables"], organiser, tokens)
    print(f"{_ENTRANTS} entrants at tables of {size}: seated in {median(seconds):.2f} s, {max(seconds):.2f} s at most")
    print(f"  {len(beside)} slams meanwhile: {services.spread(beside)}; without: {services.spread(alone)}")


async def _races(client: Client) -> list[tuple[Table, int, Json]]:
    """Slams that are ready to be sent, at tables of thirteen."""
    slams, tokens = [], await client.guests(13)
    for _ in range(_RACING_TABLES):
        table = await Table.start(client, tokens, connected=False, reaction_seconds=30)
        caller = await table.play_to_a_set()
        slams.append((table, caller))
    fires = [(table, caller, (await table.do(caller, "fire"))["hand"]["fire"]["id"]) for table, caller in slams]
    return [(table, (caller + step) % 13, {"fire_id": fire}) for step in range(1, 12) for table, caller, fire in fires]


async def _slam_while(slams: list[tuple[Table, int, Json]], work: asyncio.Future[Any]) -> list[float]:
    times = []
    for table, seat, body in slams:
        if work.done():
            break
        began = time.perf_counter()
        await table.do(seat, "slam", body)
        times.append((time.perf_counter() - began) * 1000)
        await asyncio.sleep(0.01)
    await work
    return times


async def _meet_and_part(client: Client, tables: list[Json], organiser: str, tokens: dict[str, str]) -> None:
    """All but one come to each table, which is then called off. So the next round has their meetings to avoid."""
    for table in tables:
        for player in table["players"][1:]:
            await client.post(f"/games/{table['game']}/agree", tokens[player["player_id"]], {"revision": 1})
        (await client.insist("DELETE", f"/games/{table['game']}", organiser)).json  # noqa: B018 (raises on a refusal)


def _standings() -> None:
    with Stack(VATRA_THROTTLE="off") as stack:
        stack.postgres(shared_buffers="1GB", max_wal_size="8GB")
        stack.manage("demo", "--games", stored_games.PLAYED, "--seed", 1, check=True)
        stored_games.grow(stack.env["DATABASE_URL"], _GAMES)
        with psycopg.connect(stack.env["DATABASE_URL"], autocommit=True) as database:
            database.execute("UPDATE games_appearance SET rating = 1500 WHERE rating IS NULL")  # so that all count
            database.execute("VACUUM FULL ANALYZE games_appearance")
        url, times = f"{stack.web()}/api/v1/seasons/demo/standings", []
        for _ in range(15):
            began = time.perf_counter()
            results = httpx.get(url, trust_env=False, timeout=60).raise_for_status().json()["results"]
            times.append(time.perf_counter() - began)
    lines = sum(each["games"] for each in results)
    print(f"a month's standings over {_GAMES} games ({lines} lines): {median(times):.2f} s, {max(times):.2f} s at most")
