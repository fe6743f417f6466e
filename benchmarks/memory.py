"""Resident memory at rest and after many games, of the embedded server and of the whole stack."""

import asyncio
from collections.abc import Sequence

import uvloop
from tqdm import trange

from benchmarks import services
from benchmarks.client import Client
from benchmarks.game_in_steps import SEATS, STEPS, Game
from tests.support.stack import Stack

_TABLES = 50
_GAMES = 5000
_REPORT_EVERY = 1000


def run() -> None:
    with Stack(VATRA_THROTTLE="off") as stack:
        stack.web()
        uvloop.run(_measure("embedded", stack, ["web"]))
    with services.production() as stack:
        uvloop.run(_measure("whole stack", stack, services.VATRA))


async def _measure(title: str, stack: Stack, parts: Sequence[str]) -> None:
    def report(when: str) -> None:
        sizes = {part: services.own_memory_mb(stack, part) for part in parts}
        each = ", ".join(f"{part} {mb:.0f}" for part, mb in sizes.items())
        print(f"{title}, {when}: {sum(sizes.values()):.0f} MB ({each})", flush=True)

    await asyncio.sleep(5)
    report("at rest")
    client, most_mb = Client(stack.port("web")), 0.0
    for batch in trange(1, _GAMES // _TABLES + 1, desc=title, leave=False):
        games = [
            Game(client, tokens) for tokens in await asyncio.gather(*(client.guests(SEATS) for _ in range(_TABLES)))
        ]
        for step in STEPS:
            await asyncio.gather(*map(step, games))
            most_mb = max(most_mb, services.memory_mb(stack))
        if batch * _TABLES % _REPORT_EVERY == 0:
            report(f"after {batch * _TABLES} games")
    print(f"{title}: the web server's resident size at {_TABLES} tables was {most_mb:.0f} MB at most")
