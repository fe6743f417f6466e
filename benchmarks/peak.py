"""Tables that play flat out, on Vatra or a peer."""

import json
import subprocess
from functools import cache
from pathlib import Path
from statistics import median

from tqdm import trange

from benchmarks import services
from tests.support.stack import Stack

PEER = Path(__file__).parent / "peer"
DOORS = ("rest", "socket")  # of Vatra
_PASSES = 40


@cache
def peak_rate() -> float:
    """Vatra's own passes a second at 32 tables, which other benchmarks set their load by."""
    with services.production() as stack:
        rate = median([play(stack, "rest", 32)["rate"] for _ in trange(4, desc="peak load", leave=False)][1:])
    print(f"peak load: {rate:.0f} passes/s")
    return rate


def play(stack: Stack, system: str, tables: int) -> dict[str, float]:
    port = stack.port("web" if system in DOORS else system)
    processes = services.VATRA if system in DOORS else (system, "postgres")
    command = ["node", str(PEER / "players.cjs"), system, str(port), str(tables), str(_PASSES)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as players:
        assert players.stdout is not None
        players.stdout.readline()  # everyone is seated
        before = services.cpu_ms(stack, processes)
        report, _ = players.communicate("go\n")
        used = services.cpu_ms(stack, processes) - before
    return {"cpu_ms": used / (tables * _PASSES), **json.loads(report)}
