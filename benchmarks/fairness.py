"""Does the slowest racer lose, when connections differ by far more than the racers do, and the machine is full?"""

import asyncio
import sys
from contextlib import suppress

import httpx
import msgspec
import psutil
import uvloop
from tqdm import trange

from benchmarks import services
from benchmarks.client import TRY_AGAIN, Client, Json
from benchmarks.load import Load
from benchmarks.peak import peak_rate
from benchmarks.racers import Race
from tests.support.stack import PROJECT, Stack

_RACES = 1000
_TABLES = 15  # they play flat out, on top of the load, which fills two cores
_LOAD_TABLES = 240


def run() -> None:
    rate = peak_rate() / 2
    with services.production() as stack:
        *_, username, _, _, _, password = stack.manage(
            "demo", "--games", 60, "--players", 6, "--seed", 1
        ).stdout.split()
        uvloop.run(_measure(stack, rate, {"username": username, "password": password}))


async def _measure(stack: Stack, rate: float, credentials: Json) -> None:
    load = await Load.seat(Client(stack.port("web")), _LOAD_TABLES)
    async with load.running(rate), asyncio.TaskGroup() as tasks:
        psutil.cpu_percent(percpu=True)  # the next call counts from this one
        racing = tasks.create_task(_races(stack.port("web")))
        exports = await _sign_in_and_export(stack, credentials, until=racing)
        busy = ", ".join(f"{percent:.0f}%" for percent in psutil.cpu_percent(percpu=True))
    print(f"{_RACES} races at {_TABLES} tables in {load.seconds:.0f} s; the cores were busy {busy}")
    print(f"beside {load.rate(200):.0f} passes/s of the {rate:.0f} intended, and {exports} sign-ins with an export")
    _report(racing.result())


async def _races(port: int) -> list[Race]:
    command = [sys.executable, "-m", "benchmarks.racers", str(port), str(_TABLES)]
    racers = await asyncio.create_subprocess_exec(*command, cwd=PROJECT, stdout=asyncio.subprocess.PIPE)
    assert racers.stdout is not None
    try:
        lines = [await racers.stdout.readuntil() for _ in trange(_RACES, desc="races", leave=False)]
    finally:
        with suppress(ProcessLookupError):
            racers.kill()
        await racers.wait()
    return [msgspec.json.decode(line, type=Race) for line in lines]


async def _sign_in_and_export(stack: Stack, credentials: Json, until: asyncio.Task[list[Race]]) -> int:
    client, exports = Client(stack.port("web")), 0
    export = f"{stack.url()}/api/v1/players/{credentials['username']}/games?format=csv"
    async with httpx.AsyncClient(trust_env=False, timeout=30) as http:  # the bare client cannot read chunks
        while not until.done():
            signed_in = {"Authorization": f"Bearer {(await client.post('/tokens', body=credentials))['token']}"}
            while (answer := await http.get(export, headers=signed_in)).status_code in TRY_AGAIN:
                await asyncio.sleep(int(answer.headers.get("Retry-After", 1)))
            answer.raise_for_status()
            exports += 1
            await asyncio.wait([until], timeout=2)
    return exports


def _report(races: list[Race]) -> None:
    fair = sum(race.loser == race.slowest for race in races)
    void = sum(race.loser is None for race in races)
    fair_unreported = sum(race.last_to_arrive == race.slowest for race in races)
    overslept_ms = [ms for race in races for ms in race.overslept_ms]
    print(f"the truly slowest lost {fair} ({fair / len(races):.1%})")
    print(f"someone else lost {len(races) - fair - void}, and {void} hands were void")
    print(f"slams refused: {sum(race.refused_slams for race in races)}")
    print(f"judged by elapsed_ms, as without reaction_ms: {fair_unreported} ({fair_unreported / len(races):.1%})")
    print(f"the racers' own sleeps woke late by {services.spread(overslept_ms)}")
