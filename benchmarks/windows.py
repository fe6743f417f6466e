"""How late a reaction window that nobody slams in is closed, at half of peak load, and beside a guest's many bots."""

import asyncio
import time
from datetime import datetime
from statistics import mean
from typing import NamedTuple

import uvloop
from tqdm import tqdm

from benchmarks import services
from benchmarks.bot_host import BotHost
from benchmarks.client import PATIENCE_SECONDS, Client
from benchmarks.load import Load
from benchmarks.peak import peak_rate
from benchmarks.tables import Table
from tests.support.stack import Stack

_WINDOWS = 300
_TABLES = 4  # they play flat out, on top of the load, so more would take the server well past half of its peak
_LOAD_TABLES = 200
_BOT_TABLES = 20  # as many games as one player may be in
_OTHERS_BOT_DELAY_MS = 200


class _Figures(NamedTuple):
    p99_ms: float
    bot_pass_ms: float


def run() -> None:
    rate = peak_rate() / 2
    with services.production() as stack:
        uvloop.run(_compare(stack, rate))


async def _compare(stack: Stack, rate: float) -> None:
    client = Client(stack.port("web"))
    print("without the guest:")
    without = await _measure(stack, client, rate)
    print(f"beside a guest with {_BOT_TABLES} tables of bots:")
    guest = BotHost(client, _BOT_TABLES, bot_delay_ms=0)
    async with guest.playing():
        beside = await _measure(stack, client, rate)
    print(f"  the guest's bots made {guest.bot_moves_a_second():.0f} moves a second")
    print(f"the guest moves the p99 by {beside.p99_ms - without.p99_ms:+.0f} ms")
    print(f"and leaves another host's bots {without.bot_pass_ms / beside.bot_pass_ms:.0%} of their pace")


async def _measure(stack: Stack, client: Client, rate: float) -> _Figures:
    # Fresh for each side. Kept tables would all reach their stalemate, and be seated anew, during the second alone.
    load = await Load.seat(client, _LOAD_TABLES)
    other_host = BotHost(client, 1, _OTHERS_BOT_DELAY_MS)
    async with load.running(rate), other_host.playing():
        late_ms, games = await _miss_windows(client)
    for table in load.tables:
        table.close()
    closings = (line for line in stack.log("worker").splitlines() if '"phase": "reacting"' in line)
    by_worker = sum(any(game in line for game in games) for line in closings)
    print(f"  {len(late_ms)} windows beside {load.rate(200):.0f} passes/s; the Celery worker closed {by_worker}")
    print(f"  from the deadline until a seat hears: {services.spread(late_ms)}")
    print(f"  another host's bots, set to {_OTHERS_BOT_DELAY_MS} ms, take {mean(other_host.pass_ms):.0f} ms a pass")
    return _Figures(services.percentile(late_ms, 0.99), mean(other_host.pass_ms))


async def _miss_windows(client: Client) -> tuple[list[float], list[str]]:
    """How late each was heard to close, and the ids of their games."""
    tokens = await client.guests(3)
    late_ms: list[float] = []
    games: list[str] = []

    async def miss_on(number: int) -> None:
        await asyncio.sleep(number / 2)
        while len(late_ms) < _WINDOWS:
            table = await Table.start(client, tokens, connected=False, reaction_seconds=1, losses_to_end=5)
            games.append(table.path.removeprefix("/games/"))
            closings: asyncio.Queue[float] = asyncio.Queue()
            table.streams = [await _listen(table, closings)]
            while len(late_ms) < _WINDOWS and (await table.next_hand())["phase"] == "passing":
                deadline = datetime.fromisoformat((await table.do(await table.play_to_a_set(), "fire"))["deadline"])
                heard_at = await asyncio.wait_for(closings.get(), PATIENCE_SECONDS)
                late_ms.append((heard_at - deadline.timestamp()) * 1000)
                bar.update()
            table.close()

    with tqdm(total=_WINDOWS, desc="windows", leave=False) as bar:
        await asyncio.gather(*map(miss_on, range(_TABLES)))
    return late_ms, games


async def _listen(table: Table, closings: asyncio.Queue[float]) -> asyncio.Transport:
    def hear(update: bytes) -> None:
        if b'"hand_ended"' in update or b'"hand_voided"' in update:
            closings.put_nowait(time.time())

    return await table.client.follow(table.path, table.tokens[0], hear)
