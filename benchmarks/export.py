"""Exports of 10,000 and 100,000 games: their time, their memory, and what they add to a pass in the same process."""

import asyncio
import time
from collections.abc import Callable

import httpx
import uvloop
from tqdm import tqdm

from benchmarks import services, stored_games
from benchmarks.client import Client
from benchmarks.load import Load
from tests.support.stack import Stack

_SIZES = (10_000, 100_000)
_TABLES = 50
_PASSES_A_SECOND = 100
_QUIET_SECONDS = 15  # before the export, and again after it
_SAMPLE_SECONDS = 0.2
_PRINT_A_TOKEN = """
from players import models, tokens
from tests.support.feed import let_read_the_feed
let_read_the_feed("magpie")
print(tokens.issue(models.Player.objects.get(username="magpie")))
"""


def run() -> None:
    with Stack(VATRA_THROTTLE="off") as stack:
        stored_games.play(stack)
        for size in _SIZES:
            stored_games.serve(stack, size)
            token = stack.manage("shell", "--no-imports", "--command", _PRINT_A_TOKEN, check=True).stdout.strip()
            _alone(stack, size, token)
            uvloop.run(_beside_play(stack, size, token))
            stack.stop(str(size))


def _alone(stack: Stack, size: int, token: str) -> None:
    sizes_mb, sampled_at = [services.memory_mb(stack, str(size))], 0.0

    def sample() -> None:
        nonlocal sampled_at
        if time.monotonic() - sampled_at > _SAMPLE_SECONDS:
            sizes_mb.append(services.memory_mb(stack, str(size)))
            sampled_at = time.monotonic()

    seconds, mb = _export(stack, size, token, sample)
    print(f"{size:,} games, {mb:.0f} MB, in {seconds:.1f} s: {seconds / size * 1000:.2f} ms a game")
    print(f"  the server grows from {sizes_mb[0]:.1f} MB to {max(sizes_mb):.1f} MB at most")


async def _beside_play(stack: Stack, size: int, token: str) -> None:
    load = await Load.seat(Client(stack.port(str(size))), _TABLES)

    def report(when: str) -> None:
        failed = sum(len(times) for status, times in load.answer_ms.items() if status != 200)
        p50, p99, most = (services.percentile(load.answer_ms[200], share) for share in (0.5, 0.99, 1))
        print(f"  a pass {when}: p50 {p50:.1f} ms, p99 {p99:.1f} ms, most {most:.0f} ms, {failed} failed")

    async with load.running(_PASSES_A_SECOND):
        await asyncio.sleep(_QUIET_SECONDS)
    report("before an export")
    async with load.running(_PASSES_A_SECOND):
        seconds, _ = await asyncio.to_thread(_export, stack, size, token)
    report(f"during one of {seconds:.1f} s")
    async with load.running(_PASSES_A_SECOND):
        await asyncio.sleep(_QUIET_SECONDS)
    report("after it")
    for table in load.tables:
        table.close()


def _export(stack: Stack, size: int, token: str, sample: Callable[[], None] = lambda: None) -> tuple[float, float]:
    """Returns its seconds and its megabytes."""
    url, headers = f"{stack.url(str(size))}/api/v1/exports/games", {"Authorization": f"Bearer {token}"}
    began, games = time.perf_counter(), 0
    with (
        httpx.stream("GET", url, headers=headers, trust_env=False, timeout=60) as export,
        tqdm(total=size, desc="exporting", unit=" games", leave=False) as bar,
    ):
        for chunk in export.raise_for_status().iter_bytes():
            games += (lines := chunk.count(b"\n"))
            bar.update(lines)
            sample()
    assert games == size, f"the export has {games} games of {size}"
    return time.perf_counter() - began, export.num_bytes_downloaded / 2**20
