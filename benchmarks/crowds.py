"""Many idle streams and sockets on one process, and many spectators of one game."""

import asyncio
import re
import time
from statistics import median

import httpx
import uvloop
from tqdm import trange

from benchmarks import services
from benchmarks.client import Client
from benchmarks.tables import Table
from tests.support.stack import Stack

_IDLE_STREAMS, _IDLE_TABLES, _SPECTATORS, _PASSES = 5000, 250, 500, 100


def run() -> None:
    with services.production(workers=1, VATRA_METRICS_TOKEN="bench") as stack:
        uvloop.run(_idle(stack, Client(stack.port("web")), "streams"))
        uvloop.run(_spectators(stack, Client(stack.port("web"))))
    with services.production(workers=1) as stack:  # afresh, or the sockets would reuse the streams' memory
        uvloop.run(_idle(stack, Client(stack.port("web")), "sockets"))


async def _idle(stack: Stack, client: Client, kind: str) -> None:
    follow = client.follow if kind == "streams" else client.follow_by_socket
    tokens = await client.guests(4)
    idle = [
        await Table.start(client, tokens, connected=False) for _ in trange(_IDLE_TABLES, desc="seating", leave=False)
    ]
    playing = await Table.start(client, tokens)
    alone = median([await playing.timed_pass() for _ in range(_PASSES)])
    before = services.memory_mb(stack)
    streams = [
        await follow(idle[number // 4 % _IDLE_TABLES].path, tokens[number % 4])
        for number in trange(_IDLE_STREAMS, desc=kind, leave=False)
    ]
    times = []
    for _ in trange(320, desc="playing on", leave=False):  # long enough to take in a round of keep-alives
        times.append(await playing.timed_pass())
        await asyncio.sleep(0.05)
    each = (services.memory_mb(stack) - before) * 1024 / _IDLE_STREAMS
    busy = median([await playing.timed_pass() for _ in range(50)])
    still_open = sum(not stream.is_closing() for stream in streams)
    print(f"{still_open} idle {kind}: {each:.1f} KB each")
    print(f"a pass beside them: {busy:.2f} ms, against {alone:.2f} ms without; slowest in 16 s: {max(times):.0f} ms")
    for stream in streams:
        stream.close()


async def _spectators(stack: Stack, client: Client) -> None:
    table = await Table.start(client, await client.guests(4), connected=False)
    heard: asyncio.Queue[bytes] = asyncio.Queue()
    table.streams = [await client.follow(table.path, hear=heard.put_nowait) for _ in range(_SPECTATORS)]
    while not heard.empty():
        heard.get_nowait()
    before, times = _updates_built(stack), []
    for _ in trange(_PASSES, desc="passes", leave=False):
        began = time.perf_counter()
        await table.pass_on()
        for _ in range(_SPECTATORS):
            await heard.get()
        times.append((time.perf_counter() - began) * 1000)
    built = (_updates_built(stack) - before) / _PASSES
    print(f"{_SPECTATORS} spectators: {built:.2f} updates built a pass; all have heard after {median(times):.0f} ms")
    table.close()


def _updates_built(stack: Stack) -> float:
    metrics = httpx.get(f"{stack.url()}/metrics", headers={"Authorization": "Bearer bench"}, trust_env=False).text
    return float(re.findall(r"^vatra_updates_built_total (\S+)", metrics, re.MULTILINE)[0])
