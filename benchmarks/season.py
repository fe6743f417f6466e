"""A season of 100,000 games and 5,000 members, read as the leaderboard page reads it, with the rates on."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from statistics import median

import httpx
import uvloop

from benchmarks import services
from benchmarks.client import TRY_AGAIN, Client
from benchmarks.tables import Table
from tests.support.stack import Stack

_GAMES, _MEMBERS, _READERS = 100_000, 5000, 100
_PLAYERS = 12  # who finish games meanwhile
_ROUNDS = 5
_PASSWORD = "a benchmark's password"
_TABLES = {
    "the season": "/seasons/bench/standings",
    "this month": f"/standings?since={datetime.now(UTC):%Y-%m}-01T00:00:00.000Z&tz=UTC",
}


def run(games: int = _GAMES, members: int = _MEMBERS) -> None:
    for postgresql in (False, True):
        print("PostgreSQL, two web processes" if postgresql else "SQLite, one web process", flush=True)
        with _club(postgresql, games // 10, members // 10) as (stack, tokens):
            tenth = uvloop.run(_all_pages(Client(stack.port("web")), tokens))
        with _club(postgresql, games, members) as (stack, tokens):
            whole = uvloop.run(_all_pages(Client(stack.port("web")), tokens))
            for name in _TABLES:
                (first, later), (first_of_tenth, later_of_tenth) = whole[name], tenth[name]
                print(
                    f"  all pages of {name}: {later:.2f} s, {later / later_of_tenth:.1f} times a tenth the size;"
                    f" the first time {first:.2f} s, {first / first_of_tenth:.1f} times"
                )
            stack.stop("web")
            stack.web(workers=1 + postgresql)
            uvloop.run(_crowds(Client(stack.port("web")), tokens))
            uvloop.run(_in_the_admin(stack, tokens))


@contextmanager
def _club(postgresql: bool, games: int, members: int) -> Iterator[tuple[Stack, list[str]]]:
    with Stack(DJANGO_SUPERUSER_PASSWORD=_PASSWORD) as stack:
        if postgresql:
            stack.postgres()
            stack.redis()
        stack.manage("migrate", check=True)
        stack.manage("createsuperuser", "--noinput", "--username", "bench", check=True)
        storing = f"from benchmarks.stored_season import store; store({games}, {members}, {_READERS + _PLAYERS})"
        tokens = stack.manage("shell", "--no-imports", "--command", storing, check=True).stdout.split()
        stack.web(workers=1 + postgresql)
        yield stack, tokens


async def _all_pages(client: Client, tokens: list[str]) -> dict[str, tuple[float, float]]:
    """By table, the seconds that the first reader needs, and that later ones do."""
    seconds = {}
    for name, first_page in _TABLES.items():
        first, *later = [await _read_to_the_end(client, first_page, token) for token in tokens[: _ROUNDS + 1]]
        seconds[name] = first, median(later)
    return seconds


async def _read_to_the_end(client: Client, path: str, token: str) -> float:
    began = time.perf_counter()
    while link := (await client.send("GET", path, token)).json["next"]:
        path = link.partition("/api/v1")[2]
    return time.perf_counter() - began


async def _crowds(client: Client, tokens: list[str]) -> None:
    readers, players = tokens[:_READERS], tokens[_READERS:]
    for name, path in _TABLES.items():
        await _crowd(client, path, readers, f"{name}, which nobody has read since the start", rounds=1)
        await _crowd(client, path, readers, name)
    await _crowd(client, _TABLES["the season"], [""] * _READERS, "the season, signed out", rounds=1)
    finished: list[Table] = []
    playing = [asyncio.create_task(_play(client, players[at : at + 3], finished)) for at in range(0, _PLAYERS, 3)]
    for name, path in _TABLES.items():
        await _crowd(client, path, readers, f"{name}, while games finish")
    for task in playing:
        assert task.cancel(), task.exception()
    print(f"  {len(finished)} games finished meanwhile")


async def _crowd(client: Client, path: str, tokens: list[str], name: str, rounds: int = _ROUNDS) -> None:
    """All open the page at the same moment. A refused request is repeated, and its time runs on."""
    refusals: list[int] = []

    async def open_the_page(token: str) -> tuple[float, float]:
        times = []
        for request in ("/me", "/seasons?limit=100", path)[not token :]:
            began = time.perf_counter()
            while (answer := await client.send("GET", request, token)).status in TRY_AGAIN:
                refusals.append(answer.status)
                await asyncio.sleep(answer.retry_after or 1)
            assert answer.status == 200, answer
            times.append(time.perf_counter() - began)
        return max(times), sum(times)

    seconds = []
    for _ in range(rounds):
        seconds += await asyncio.gather(*map(open_the_page, tokens))
        await asyncio.sleep(1)
    answer, page = map(max, zip(*seconds, strict=True))
    print(f"  {len(tokens)} readers of {name}:", end=" ")
    print(f"slowest answer {answer:.2f} s, slowest page {page:.2f} s, {len(refusals)} refusals", flush=True)


async def _play(client: Client, tokens: list[str], finished: list[Table]) -> None:
    """A rated game about every second."""
    while True:
        table = await Table.start(client, tokens, connected=False, reaction_seconds=30)
        winner = await table.play_to_a_set()
        fire = {"fire_id": (await table.do(winner, "fire"))["hand"]["fire"]["id"]}
        for step in (1, 2):
            await asyncio.sleep(0.4)
            await table.do((winner + step) % 3, "slam", fire)
        await table.next_hand()
        await table.do((winner + 2) % 3, "punishment/name", {"card": "7H"})
        await table.do(winner, "punishment/reveal", {"all": True})
        finished.append(table)


async def _in_the_admin(stack: Stack, tokens: list[str]) -> None:
    """Strikes the oldest game, so that every later rating changes, while a table passes a card."""
    async with httpx.AsyncClient(base_url=f"{stack.url()}/admin", trust_env=False, timeout=300) as browser:
        token = {"csrfmiddlewaretoken": (await browser.get("/login/")).cookies["csrftoken"]}
        await browser.post("/login/", data=token | {"username": "bench", "password": _PASSWORD})
        found = (await browser.get("/games/game/?q=NUMBER+4242")).raise_for_status()
        print(f"  searching the admin for a table's name: {found.elapsed.total_seconds():.2f} s")
        form = {"action": "strike", "confirmed": "yes", "select_across": "1", "_selected_action": "0" * 32}
        form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
        client, times, began = Client(stack.port("web")), [], time.perf_counter()
        answer = await browser.post("/games/game/?q=Table+number+0", data=form)
        assert answer.status_code == 302, answer
    table = await Table.start(client, tokens[:5], connected=False)
    # Until the strike has rated the stored games, the leaderboard has only those who really played.
    while len((await client.get(f"/leaderboard?limit={2 * _PLAYERS}", tokens[-1]))["results"]) < 2 * _PLAYERS:
        for _ in range(10):
            table = await Table.start(client, tokens[:5], connected=False) if table.in_stalemate else table
            times.append(await table.timed_pass())
            await asyncio.sleep(0.05)
        assert time.perf_counter() - began < 600, "the strike has not ended"
    print(f"  striking the oldest game: answered in {answer.elapsed.total_seconds():.1f} s,", end=" ")
    print(f"done in {time.perf_counter() - began:.0f} s; a pass meanwhile: {services.spread(times or [0])}")
