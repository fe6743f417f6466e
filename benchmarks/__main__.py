import argparse
import resource
import signal

from benchmarks import (
    arena,
    beside_the_peers,
    club_night,
    crowds,
    export,
    fairness,
    feed,
    first_visit,
    growth,
    halls,
    long_hand,
    members,
    memory,
    overload,
    season,
    whole_games,
    windows,
)

BENCHMARKS = {
    "peer": beside_the_peers.run,
    "whole-games": whole_games.run,
    "feed": feed.run,
    "long-hand": long_hand.run,
    "growth": growth.run,
    "export": export.run,
    "club-night": club_night.run,
    "halls": halls.run,
    "season": season.run,
    "crowds": crowds.run,
    "windows": windows.run,
    "overload": overload.run,
    "fairness": fairness.run,
    "memory": memory.run,
    "members": members.run,
    "first-visit": first_visit.run,
    "arena": arena.run,
}

parser = argparse.ArgumentParser("python -m benchmarks", description="Run these on an otherwise idle machine.")
parser.add_argument("names", nargs="*", metavar="name", help=f"any of {', '.join(BENCHMARKS)} (default: all)")
names = parser.parse_args().names or list(BENCHMARKS)
if unknown := set(names) - BENCHMARKS.keys():
    parser.error(f"no such benchmark: {', '.join(unknown)}")

signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the services are stopped too
_, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 20_000), most_files))
for number, name in enumerate(names, start=1):
    print(f"\n[{number}/{len(names)}] {name}", flush=True)
    BENCHMARKS[name]()
