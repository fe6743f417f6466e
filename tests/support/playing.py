"""Games on real processes, where time passes by itself."""

import json
import time

from tests.support.api import Api, over_http
from tests.support.stack import wait_until
from tests.support.tables import Party, sensible_move


def guests(*urls):
    """One person on each server."""
    return [Api(over_http(url)).guest() for url in urls]


def miss_a_window(people):
    """A game in which one person has slammed and one has not. Only the stream or the log is watched from here on."""
    party = Party.gather(people, reaction_seconds=2).start()
    fire = party.play_until("reacting")["hand"]["fire"]
    quick, asleep = (seat for seat in range(3) if seat != fire["seat"])
    party.do(quick, "slam", {"fire_id": fire["id"]}).ok
    return party, asleep


def play_against_bots(person):
    party = Party.gather([person], bots=["easy", "hard"], bot_delay_ms=0).start()
    give_up = time.monotonic() + 90
    while (view := party.view())["phase"] != "finished":
        assert time.monotonic() < give_up, f"stuck in {view['phase']}"
        if move := sensible_move(view):
            assert party.do(0, *move).status in (200, 409)  # a bot may get in first
        else:
            person.get(f"{party.path}/events?after={view['seq']}&wait=5").ok
    return party


def logged(stack, name):
    return [json.loads(line) for line in stack.log(name).splitlines() if line.startswith("{") and line.endswith("}")]


def who_applied_deadline(stack, party, phase):
    def appliers():
        wanted = {"event": "deadline_applied", "game_id": party.id, "phase": phase}.items()
        return [name for name in stack.processes for line in logged(stack, name) if wanted <= line.items()]

    return wait_until(appliers, f"a deadline in {phase}")
