"""The same passes on Vatra and on boardgame.io, each on PostgreSQL, with every seat connected."""

import json
import subprocess
from functools import cache
from pathlib import Path
from statistics import median

from tqdm import trange

from benchmarks import services
from tests.support.stack import Stack, accepts

_PEER = Path(__file__).parent / "peer"
_PROCESSES = {"vatra": services.VATRA, "peer": ("peer", "postgres")}
_PASSES, _ROUNDS = 40, 5


def run() -> None:
    subprocess.run(["npm", "ci", "--silent", "--no-audit", "--no-fund"], cwd=_PEER, check=True)
    with services.production(NODE_ENV="production") as stack:
        port = stack.port("peer")
        stack.start("peer", ["node", _PEER / "server.cjs", port], lambda: accepts(port))
        for tables, figures in ((32, ("rate", "cpu_ms", "heard_ms")), (1, ("heard_ms",))):
            rounds = [
                (_play(stack, "vatra", tables), _play(stack, "peer", tables))
                for _ in trange(1 + _ROUNDS, desc=f"{tables} tables", leave=False)
            ][1:]  # the first warms both up
            for figure in figures:
                ours, theirs = (median(pair[side][figure] for pair in rounds) for side in (0, 1))
                ratio = median(vatra[figure] / peer[figure] for vatra, peer in rounds)
                ahead = ratio if figure == "rate" else 1 / ratio
                print(
                    f"{tables:2} tables, {figure:8}: Vatra {ours:7.2f}, peer {theirs:7.2f}, Vatra ahead by {ahead:.2f}x"
                )


@cache
def peak_rate() -> float:
    """Vatra's own passes a second at 32 tables, which other benchmarks set their load by."""
    with services.production() as stack:
        rate = median([_play(stack, "vatra", 32)["rate"] for _ in trange(4, desc="peak load", leave=False)][1:])
    print(f"peak load: {rate:.0f} passes/s")
    return rate


def _play(stack: Stack, system: str, tables: int) -> dict[str, float]:
    port = stack.port("web" if system == "vatra" else "peer")
    command = ["node", str(_PEER / "players.cjs"), system, str(port), str(tables), str(_PASSES)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as players:
        assert players.stdout is not None
        players.stdout.readline()  # everyone is seated
        before = services.cpu_ms(stack, _PROCESSES[system])
        report, _ = players.communicate("go\n")
        used = services.cpu_ms(stack, _PROCESSES[system]) - before
    return {"cpu_ms": used / (tables * _PASSES), **json.loads(report)}
