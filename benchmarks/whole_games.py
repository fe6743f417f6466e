"""What a whole game costs the server in CPU, step by step, in this checkout and in an earlier release."""

import asyncio
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import uvloop
from tqdm import trange

from benchmarks import services
from benchmarks.client import Client
from benchmarks.game_in_steps import SEATS, STEPS, Game
from tests.support.releases import released
from tests.support.stack import Stack

_LAST_RELEASE = "1.1.0"
_TABLES = 16
_ROUNDS = 7
_USUAL_PASSES = 9  # the median at four seats. A game is charged for so many, however many chance gave it
_SETTLING_SECONDS = 8
_RESTING_SECONDS = 4

Costs = dict[str, float]  # milliseconds of CPU


def run() -> None:
    with (
        TemporaryDirectory(prefix="vatra-checkout-") as folder,
        services.production() as now,
        services.production(project=released(_LAST_RELEASE, Path(folder))) as then,
    ):
        rounds = uvloop.run(take_turns([now, then]))
    print(f"{'CPU':10}  {'now':>9}  {_LAST_RELEASE:>9}  less by")
    for work in rounds[0][0]:
        ours, theirs = (median(pair[side][work] for pair in rounds) for side in (0, 1))
        ratio = median(old[work] / new[work] for new, old in rounds)
        print(f"{work:10}  {ours:6.2f} ms  {theirs:6.2f} ms  {ratio:6.2f}x")


async def take_turns(stacks: list[Stack], count: int = _ROUNDS) -> list[list[Costs]]:
    await asyncio.sleep(_SETTLING_SECONDS)
    sides = [(stack, await _at_rest(stack)) for stack in stacks]
    rounds = [[await _play(*side) for side in sides] for _ in trange(1 + count, desc="rounds", leave=False)]
    return rounds[1:]  # the first warms both up


async def _at_rest(stack: Stack) -> float:
    """Milliseconds of CPU a second."""
    before = services.cpu_ms(stack, services.VATRA)
    await asyncio.sleep(_RESTING_SECONDS)
    return (services.cpu_ms(stack, services.VATRA) - before) / _RESTING_SECONDS


async def _play(stack: Stack, at_rest: float) -> Costs:
    """All the tables go through each step together."""
    clients = [Client(stack.port("web")) for _ in range(_TABLES)]
    parties = await asyncio.gather(*(client.guests(SEATS) for client in clients))
    games = list(map(Game, clients, parties))
    costs: Costs = {}
    for step in STEPS:
        before, began = services.cpu_ms(stack, services.VATRA), time.monotonic()
        await asyncio.gather(*map(step, games))
        used = services.cpu_ms(stack, services.VATRA) - before - at_rest * (time.monotonic() - began)
        costs[step.__name__] = used / _TABLES
    a_pass = costs["passes"] * _TABLES / sum(game.passes_made for game in games)
    costs["passes"] = a_pass * _USUAL_PASSES
    return costs | {"a game": sum(costs.values()), "a pass": a_pass}
