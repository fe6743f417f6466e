#!/usr/bin/env python3
"""A playing program that measures itself against the built-in bots. To try a way of playing, change `choose`."""

import argparse
import math
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from play import Client, Conflict, choose

BOTS = 3
OPTIONS = {"bot_delay_ms": 0, "pause_seconds": 0}


def calls_fire_first(client: Client, level: str) -> bool:
    """Plays one game. A program wins every race, so what it can be measured by is collecting a set first."""
    path = f"/games/{client.call('/games', {'options': OPTIONS})['id']}"
    for _ in range(BOTS):
        client.call(f"{path}/bots", {"level": level})
    game = client.call(f"{path}/start", {})
    while (move := choose(game)) or game["phase"] not in ("finished", "aborted"):
        if move:
            with suppress(Conflict):
                client.call(f"{path}/{move[0]}", move[1])
        game = client.call(f"{path}/events?after={game['seq']}&wait=30")["game"]
    return any(result["winner"] == game["you"]["seat"] for result in game["results"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", help="such as http://127.0.0.1:8000")
    parser.add_argument("--games", type=int, default=20, help="against each level (default: %(default)s)")
    arguments = parser.parse_args()
    if (games := arguments.games) < 1:
        parser.error("--games must be 1 or more")
    account = {"username": f"program-{secrets.token_hex(4)}", "password": secrets.token_hex(16), "automated": True}
    client = Client(arguments.server, account)
    print(f"An equal player would call Fire first in {1 / (BOTS + 1):.0%} of the games.")
    for level in ("easy", "normal", "hard"):
        with ThreadPoolExecutor(4) as tables:
            won = sum(tables.map(calls_fire_first, [client] * games, [level] * games))
        print(f"{level:6} {won} of {games}: {won / games:.0%}, give or take {min(1, 1 / math.sqrt(games)):.0%}")


if __name__ == "__main__":
    main()
