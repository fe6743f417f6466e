"""The fault suite's case for CI. Its margins are seconds wide, so it holds beside other tests on a busy machine."""

import pytest

from tests.release.faults import checks, trial
from tests.release.faults.manners import Manner, Racing
from tests.release.faults.service import FULL, OUTAGE_SECONDS, Service
from tests.support.stack import Stack, wait_until

pytestmark = [pytest.mark.ci, pytest.mark.needs("postgres", "redis-server")]

_WAITS = {"turn_seconds": 600, "reaction_seconds": int(OUTAGE_SECONDS)}  # so a race's deadline falls in the outage
_BY_STREAM = Manner(_WAITS, racing=Racing((300, 1800)))
_BY_SOCKET = Manner(_WAITS, racing=Racing((300, 1800), by_socket=True))
_TABLES = [_BY_STREAM, _BY_SOCKET] * 2
# These two allow a client or the server only a second or so of delay. test_outages.py makes them.
_TIGHT = (checks.nobody_times_out, checks.requests_get_a_quick_503_without_the_database)


def _await_a_fire(record):
    def fires():
        return sum(move.action == "fire" for game in list(record.games) for move in list(game.moves))

    so_far = fires()
    wait_until(lambda: fires() > so_far, "a Fire", seconds=60)


@pytest.fixture(scope="module")
def played():
    def faults(record):
        for how in ("kill", "freeze"):
            for part in ("postgres", "redis", "web", "worker"):
                _await_a_fire(record)
                service.strike(how, part, record)

    with Stack() as stack:
        service = Service(stack, FULL)
        yield trial.run(service, _TABLES, faults, trial.members(3 * len(_TABLES)))


@pytest.mark.parametrize("check", [check for check in checks.ALL if check not in _TIGHT])
def test_the_promise_holds_when_each_part_is_killed_and_frozen_in_a_race(played, check):
    assert list(check(played)) == []


def test_the_faults_held_up_slams_of_races_that_still_had_a_loser(played):
    decided = [race for race in played.timed_races if not race.is_void]
    outages = [outage for outage in played.record.outages if outage.stops_play]
    struck = [race for race in decided if any(race.was_open_at(outage.began) for outage in outages)]

    assert any(slam.attempts > 1 for race in struck for slam in race.slams)
    assert all(played.totals.values())
