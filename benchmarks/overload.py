"""Twice the peak load for a while, and then half of it."""

import asyncio

import psycopg
import uvloop
from tqdm import trange

from benchmarks import services
from benchmarks.client import Client
from benchmarks.load import Load
from benchmarks.peak import peak_rate
from tests.support.stack import Stack

_TABLES = 1000  # each waits for its answer, so fewer could not offer twice the peak


def run() -> None:
    peak = peak_rate()
    with services.production() as stack:
        uvloop.run(_measure(stack, peak))


async def _measure(stack: Stack, peak: float) -> None:
    load = await Load.seat(Client(stack.port("web")), _TABLES)
    for name, rate, seconds in (("before", peak / 2, 3), ("overload", 2 * peak, 20), ("after", peak / 2, 3)):
        memory = []
        async with load.running(rate):
            for _ in trange(seconds, desc=name, leave=False):
                await asyncio.sleep(1)
                memory.append(services.memory_mb(stack))
        print(f"{name}: {load.rate():.0f} offered a second; web at {memory[0]:.0f} to {max(memory):.0f} MB")
        for status, times in sorted(load.answer_ms.items()):
            p50, p99 = (services.percentile(times, share) for share in (0.5, 0.99))
            print(f"  {status}: {load.rate(status):.0f} a second, p50 {p50:.0f} ms, p99 {p99:.0f} ms")
    with psycopg.connect(stack.env["DATABASE_URL"]) as database:
        stored: dict[str, int] = dict(
            database.execute(
                "SELECT '/games/' || game_id, count(*) FROM games_event WHERE type = 'passed' GROUP BY 1"
            ).fetchall()
        )
    wrong = sum(stored.get(table.path, 0) != table.answered_passes for table in load.tables)
    print(f"{sum(stored.values())} passes stored; tables where that differs from what was answered: {wrong}")
