"""Passes, pages and exports with 1,000, 10,000 and 100,000 stored games. The sizes take turns, on a server each."""

import time
from statistics import median

import httpx
import uvloop
from tqdm import tqdm

from benchmarks import services, stored_games
from benchmarks.client import Client
from benchmarks.tables import Table
from tests.support.stack import Stack

_SIZES = (1000, 10_000, 100_000)
_PASSWORD = "a benchmark's password"
_PLAYER = "/api/v1/players/magpie"
_PAGES = [
    *(f"{_PLAYER}/{part}" for part in ("stats", "games", "games?outcome=lost", "games?opponent=otter")),
    *(f"{_PLAYER}/{part}" for part in ("punishments", "punishments?status=owed", "ratings", "opponents")),
    *(
        "/api/v1/leaderboard",
        "/api/v1/games",
        "/admin/",
        "/admin/players/player/",
        "/admin/games/punishment/?status=owed",
    ),
    *(f"/admin/games/{model}/" for model in ("statistics", "game", "punishment", "agreement", "terms")),
]
_SEARCHES = [
    *(f"/admin/games/game/?q={words}" for words in ("magpie", "K7M2QX9A", "0b0e1234", "nobody")),
    *(f"/admin/games/{model}/?player=magpie" for model in ("game", "punishment", "agreement")),
    *("/admin/games/terms/?q=dish", "/admin/games/terms/?q=nothing", "/admin/players/player/?q=ot"),
    *("/admin/games/statistics/?q=ot", f"{_PLAYER}/games?until=2020-01-01"),
]
_PHRASES = {"nothing": "none", "song 99990": "one", "grimasu": "a plan's translation", "e": "all"}


def run() -> None:
    with Stack(VATRA_THROTTLE="off", DJANGO_SUPERUSER_PASSWORD=_PASSWORD) as stack:
        stored_games.play(stack)
        stack.manage("createsuperuser", "--username", "bench", "--noinput", check=True)
        for size in _SIZES:
            stored_games.serve(stack, size)
        uvloop.run(_passes(stack))
        _exports(stack)
        _pages(stack)
    for name in ("SQLite", "PostgreSQL"):
        _terms(name)


def _terms(database: str) -> None:
    with Stack(VATRA_THROTTLE="off", DJANGO_SUPERUSER_PASSWORD=_PASSWORD) as stack:
        if database == "PostgreSQL":
            stack.postgres()
        stack.manage("migrate", check=True)
        stack.manage("createsuperuser", "--username", "bench", "--noinput", check=True)
        stack.manage(
            "shell", "--command", f"from benchmarks.stored_terms import store; store({_SIZES[-1]})", check=True
        )
        stack.web()
        browser = _signed_in(stack.url())
        for phrase, found_in in _PHRASES.items():
            most = max(_time(browser, f"/admin/games/terms/?q={phrase}") for _ in range(3))
            print(f"{most:6.0f} ms at most to search the terms of 100,000 games on {database}, found in {found_in}")


async def _passes(stack: Stack) -> None:
    clients = [Client(stack.port(str(size))) for size in (_SIZES[0], _SIZES[-1])]
    tables = [await Table.start(client, await client.guests(4)) for client in clients]
    times = [[await table.timed_pass() for table in tables] for _ in range(450)]
    small, large = (median(column) for column in zip(*times, strict=True))
    print(f"a pass: {small:.2f} ms with 1,000 games, {large:.2f} ms with 100,000 ({large / small:.2f}x)")


def _exports(stack: Stack) -> None:
    for name in map(str, _SIZES[1:]):
        before = most = services.memory_mb(stack, name)
        with httpx.stream("GET", f"{stack.url(name)}{_PLAYER}/games?format=csv", trust_env=False) as export:
            for lines, _ in enumerate(export.iter_lines()):
                if lines % 200 == 0:
                    most = max(most, services.memory_mb(stack, name))
        print(f"an export of {lines} games: the server grows from {before:.1f} MB to {most:.1f} MB")


def _pages(stack: Stack) -> None:
    browsers = [_signed_in(stack.url(str(size))) for size in _SIZES[1:]]
    for path in tqdm(_PAGES, desc="pages", leave=False):
        times = [[_time(browser, path) for browser in browsers] for _ in range(15)]
        small, large = (median(column) for column in zip(*times, strict=True))
        tqdm.write(f"{large / small:5.2f}x  {small:6.1f} ms with 10,000, {large:6.1f} ms with 100,000  {path}")
    for path in _SEARCHES:
        print(f"{max(_time(browsers[-1], path) for _ in range(3)):6.0f} ms at most with 100,000  {path}")


def _signed_in(url: str) -> httpx.Client:
    browser = httpx.Client(base_url=url, trust_env=False, timeout=60)
    form = {"csrfmiddlewaretoken": browser.get("/admin/login/").cookies["csrftoken"]}
    browser.post("/admin/login/", data=form | {"username": "bench", "password": _PASSWORD})
    return browser


def _time(browser: httpx.Client, path: str) -> float:
    began = time.perf_counter()
    browser.get(path).raise_for_status()
    return (time.perf_counter() - began) * 1000
