"""How late a reaction window that nobody slams in is closed, at half of peak load."""

import asyncio
import time
from datetime import datetime

import uvloop
from tqdm import tqdm

from benchmarks import services
from benchmarks.client import Client
from benchmarks.load import Load
from benchmarks.peak import peak_rate
from benchmarks.tables import Table
from games.engine.schedule import WINDOW_MARGIN_MS

_WINDOWS = 300
_TABLES = 4  # they play flat out, on top of the load, so more would take the server well past half of its peak


def run() -> None:
    rate = peak_rate() / 2
    with services.production() as stack:
        uvloop.run(_measure(Client(stack.port("web")), rate))
        by_worker = stack.log("worker").count('"phase": "reacting"')
        print(f"the Celery worker closed {by_worker} of them")


async def _measure(client: Client, rate: float) -> None:
    load, tokens = await Load.seat(client, 200), await client.guests(3)
    late_ms: list[float] = []

    async def miss_windows(number: int) -> None:
        await asyncio.sleep(number / 2)
        while len(late_ms) < _WINDOWS:
            table = await Table.start(client, tokens, connected=False, reaction_seconds=1, losses_to_end=5)
            closings: asyncio.Queue[float] = asyncio.Queue()
            table.streams = [await _listen(table, closings)]
            while len(late_ms) < _WINDOWS and (await table.next_hand())["phase"] == "passing":
                deadline = datetime.fromisoformat((await table.do(await table.play_to_a_set(), "fire"))["deadline"])
                late_ms.append((await closings.get() - deadline.timestamp()) * 1000 - WINDOW_MARGIN_MS)
                bar.update()
            table.close()

    with tqdm(total=_WINDOWS, desc="windows", leave=False) as bar:
        async with load.running(rate):
            await asyncio.gather(*map(miss_windows, range(_TABLES)))
    p50, p99 = (services.percentile(late_ms, share) for share in (0.5, 0.99))
    print(f"{len(late_ms)} windows beside {load.rate(200):.0f} passes/s, from due_at until a seat hears:")
    print(f"p50 {p50:.0f} ms, p99 {p99:.0f} ms, most {max(late_ms):.0f} ms")


async def _listen(table: Table, closings: asyncio.Queue[float]) -> asyncio.Transport:
    def hear(update: bytes) -> None:
        if b'"hand_ended"' in update:
            closings.put_nowait(time.time())

    return await table.client.follow(table.path, table.tokens[0], hear)
