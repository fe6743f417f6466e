"""The same passes on Vatra, boardgame.io and Colyseus, each on PostgreSQL, with every seat connected."""

import subprocess
from functools import partial
from itertools import product
from statistics import median

from tqdm import trange

from benchmarks import services
from benchmarks.peak import DOORS, PEER, play
from tests.support.stack import accepts

_ROUNDS = 5
_PEERS = ("boardgame", "colyseus")


def run() -> None:
    subprocess.run(["npm", "ci", "--silent", "--no-audit", "--no-fund"], cwd=PEER, check=True)
    for workers in (1, 2):
        print(f"Vatra with {workers} web process{'es' * (workers > 1)}, and the rates on", flush=True)
        _compare(workers)


def _compare(workers: int) -> None:
    with services.production(workers, NODE_ENV="production", VATRA_THROTTLE="on", VATRA_PROXIES="1") as stack:
        for peer in _PEERS:
            port = stack.port(peer)
            stack.start(peer, ["node", PEER / f"{peer}.cjs", port], partial(accepts, port))
        for tables, figures in ((32, ("rate", "cpu_ms", "heard_ms")), (1, ("heard_ms",))):
            rounds = [
                {system: play(stack, system, tables) for system in (*DOORS, *_PEERS)}
                for _ in trange(1 + _ROUNDS, desc=f"{tables} tables", leave=False)
            ][1:]  # the first warms them up
            for figure in figures:
                _report(f"{tables} tables, {figure}", [{name: each[name][figure] for name in each} for each in rounds])


def _report(title: str, rounds: list[dict[str, float]]) -> None:
    print(f"{title}: {', '.join(f'{name} {median(each[name] for each in rounds):.2f}' for name in rounds[0])}")
    for door, peer in product(DOORS, _PEERS):
        ratio = median(each[door] / each[peer] for each in rounds)
        print(f"  Vatra by {door} is ahead of {peer} by {ratio if title.endswith('rate') else 1 / ratio:.2f}x")
