"""The same passes on Vatra and on boardgame.io, each on PostgreSQL, with every seat connected."""

import subprocess
from statistics import median

from tqdm import trange

from benchmarks import services
from benchmarks.peak import PEER, play
from tests.support.stack import accepts

_ROUNDS = 5


def run() -> None:
    subprocess.run(["npm", "ci", "--silent", "--no-audit", "--no-fund"], cwd=PEER, check=True)
    with services.production(NODE_ENV="production") as stack:
        port = stack.port("peer")
        stack.start("peer", ["node", PEER / "server.cjs", port], lambda: accepts(port))
        for tables, figures in ((32, ("rate", "cpu_ms", "heard_ms")), (1, ("heard_ms",))):
            rounds = [
                (play(stack, "vatra", tables), play(stack, "peer", tables))
                for _ in trange(1 + _ROUNDS, desc=f"{tables} tables", leave=False)
            ][1:]  # the first warms both up
            for figure in figures:
                ours, theirs = (median(pair[side][figure] for pair in rounds) for side in (0, 1))
                ratio = median(vatra[figure] / peer[figure] for vatra, peer in rounds)
                ahead = ratio if figure == "rate" else 1 / ratio
                print(
                    f"{tables:2} tables, {figure:8}: Vatra {ours:7.2f}, peer {theirs:7.2f}, Vatra ahead by {ahead:.2f}x"
                )
