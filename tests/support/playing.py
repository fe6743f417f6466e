"""Games on real processes, where time passes by itself."""

import json

from tests.support.api import Api, over_http
from tests.support.sandbox import script, staged
from tests.support.stack import wait_until


def guests(*urls):
    """One person on each server."""
    return [Api(over_http(url)).guest() for url in urls]


def deal_a_short_hand(party):
    """Starts a game of three. With `sensible_move`, it ends after a few passes and with a penalty to settle."""
    return script(party, "AS AH KS QS / AD KH KD QH / AC KC QD QC", deck="2S 7H", dealer=2).start()


def miss_a_window(sandbox_url):
    """A race in which everyone but seat 2 has slammed. The server's own timers must close it, two seconds later."""
    return staged(Api(over_http(sandbox_url)), "reacting", {"reaction_seconds": 2}, loser=2)


def logged(stack, name):
    return [json.loads(line) for line in stack.log(name).splitlines() if line.startswith("{") and line.endswith("}")]


def who_applied_deadline(stack, party, phase):
    def appliers():
        wanted = {"event": "deadline_applied", "game_id": party.id, "phase": phase}.items()
        return [name for name in stack.processes for line in logged(stack, name) if wanted <= line.items()]

    return wait_until(appliers, f"a deadline in {phase}")
