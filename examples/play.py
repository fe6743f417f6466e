#!/usr/bin/env python3
"""Plays a game of Vatra against bots and narrates it, with the public API and the standard library alone."""

import argparse
import json
import random
import sys
import time
from collections import Counter
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

Json = dict[str, Any]
Bot = Callable[[Json], tuple[str, Json] | None]

LINES = {
    "hand_dealt": "Hand {hand}. {dealer} deals, and you hold {cards}.",
    "offer_refused": "{to} refuses an offer from {from}.",
    "card_passed": "{from} passes {card} to {to}.",
    "fire_called": "FIRE! {seat} shows {cards}.",
    "slammed": "{seat} slams the table.",
    "hand_ended": "{loser} loses the hand ({reason}).",
    "hand_voided": "Hand {hand} is void.",
    "card_named": "The loser names {card}.",
    "punishment_settled": "The punishment is {status}.",
    "game_aborted": "The game is aborted ({reason}).",
}


class Conflict(Exception):
    """The rules refuse a move: it is illegal, or the table has moved on since the view that it was chosen from."""


class Client:
    def __init__(self, server: str) -> None:
        self.api = f"{server.rstrip('/')}/api/v1"
        self.headers = {"Content-Type": "application/json"}
        session = self.call("/guests", {"display_name": "Example"})
        self.headers["Authorization"] = f"Bearer {session['token']}"

    def call(self, path: str, body: Json | None = None) -> Json:
        request = Request(self.api + path, None if body is None else json.dumps(body).encode(), self.headers)
        try:
            with urlopen(request, timeout=40) as response:
                return dict(json.load(response))
        except HTTPError as error:
            if error.code == 409:
                raise Conflict(json.load(error)["detail"]) from error
            if error.code == 429:
                time.sleep(int(error.headers["Retry-After"]))
                return self.call(path, body)
            sys.exit(json.load(error)["detail"])
        except URLError as error:
            sys.exit(f"Cannot reach {self.api} ({error.reason}). Is `make run` running?")


def choose(game: Json) -> tuple[str, Json] | None:
    """The server lists what would succeed, so a client needs taste but no rules."""
    you, hand = game["you"], game["hand"]
    if "slam" in you["actions"]:
        return "slam", {"fire_id": hand["fire"]["id"]}
    if "fire" in you["actions"]:
        return "fire", {}
    if "pass" in you["actions"]:
        held = Counter(card[:-1] for card in you["cards"])
        return "pass", {"card": min(you["passable"], key=lambda card: (held[card[:-1]], random.random()))}
    if "accept" in you["actions"]:
        return random.choice(["accept", "refuse"]), {}
    if "name" in you["actions"]:
        return "punishment/name", {"card": "queen of hearts"}
    if "reveal" in you["actions"]:
        return "punishment/reveal", {"all": True}
    if "settle" in you["actions"]:
        return "punishment/settle", {"status": "served"}
    return None


def load(text: str) -> Bot:
    """Your own `choose`, named as for `vatra arena`: mybot:choose, or bots/mybot.py:choose."""
    source, _, name = text.partition(":")
    path = Path(source.removesuffix(".py")).expanduser()
    sys.path.insert(0, str(path.parent))
    try:
        bot: Bot = getattr(import_module(path.name), name or "choose")
    except (ImportError, AttributeError) as error:
        raise argparse.ArgumentTypeError(error) from error
    return bot


def narrate(event: Json, game: Json) -> None:
    if event["type"] == "game_finished":
        for suit, count in game["punishment"]["tally"].items():
            print(f"  {count:2} x {game['terms']['penalties'][suit]}")
    elif line := LINES.get(event["type"]):
        seats = ("seat", "from", "to", "dealer", "loser")
        names = {field: game["seats"][event[field]]["label"] for field in seats if field in event}
        cards = {"card": event.get("card") or "a card", "cards": " ".join(event.get("cards", []))}
        print(line.format_map(event | names | cards), flush=True)


def play(client: Client, bots: int, options: Json, bot: Bot = choose) -> None:
    path = f"/games/{client.call('/games', {'options': options})['id']}"
    for _ in range(bots):
        client.call(f"{path}/bots", {})
    client.call(f"{path}/start", {})
    seen = 0
    while True:
        update = client.call(f"{path}/events?after={seen}&wait=30")
        game = update["game"]
        for event in update["events"]:
            narrate(event, game)
            seen = event["seq"]
        # As in the arena, a bot plays the cards and the race. `choose` sees to the punishment.
        if move := bot(game) if game["phase"] in ("passing", "reacting") else choose(game):
            try:
                client.call(f"{path}/{move[0]}", move[1])
            except Conflict as refusal:
                print(f"Refused {move}: {refusal}", file=sys.stderr)
        elif game["phase"] in ("finished", "aborted") and not update["more"]:
            return


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", nargs="?", default="http://127.0.0.1:8000", help="its address (default: %(default)s)")
    parser.add_argument("--bots", type=int, default=3, choices=range(2, 13), metavar="2..12")
    parser.add_argument("--traveling-card", action="store_true")
    parser.add_argument("--bot-delay-ms", type=int, default=300)
    parser.add_argument("--seat", type=load, default=choose, metavar="mybot:choose", help="play with your own function")
    chosen = parser.parse_args()
    table = {"traveling_card": chosen.traveling_card, "bot_delay_ms": chosen.bot_delay_ms}
    play(Client(chosen.server), chosen.bots, table, chosen.seat)
