import pytest

from tests.release.faults import checks, trial
from tests.release.faults.manners import BRISK, DOZY, RACING, RACING_BOTS, RACING_BY_SOCKET, SLOW_TO_SLAM
from tests.release.faults.service import EMBEDDED, FULL, Service
from tests.support.stack import Stack

_TABLES = [BRISK] * 4 + [SLOW_TO_SLAM] * 3 + [DOZY] + [RACING] * 4 + [RACING_BY_SOCKET] * 2 + [RACING_BOTS] * 2
_WITH_SERVICES = pytest.param(FULL, id="full", marks=pytest.mark.needs("postgres", "redis-server"))


@pytest.fixture(scope="module", params=[_WITH_SERVICES, pytest.param(EMBEDDED, id="embedded")])
def every_part_struck(request):
    def faults(record):
        for how in ("kill", "freeze"):
            for part in service.parts:
                service.strike(how, part, record)

    with Stack(VATRA_THROTTLE="off") as stack:  # four players sit at all the tables
        service = Service(stack, request.param)
        yield trial.run(service, _TABLES, faults, trial.MEMBERS)


@pytest.mark.parametrize("check", checks.ALL)
def test_the_promise_holds_through_kills_and_freezes(every_part_struck, check):
    assert list(check(every_part_struck)) == []


def test_the_faults_gave_the_checks_something_to_judge(every_part_struck):
    moves = [move for game in every_part_struck.record.games for move in game.moves]
    assert any(move.replayed for move in moves)
    assert any(move.attempts > 1 and not move.replayed for move in moves)
    assert any(entry.type == "clock_restarted" for log in every_part_struck.logs.values() for entry in log)
    assert all(every_part_struck.totals.values())


def test_the_faults_struck_during_races_that_still_had_a_loser(every_part_struck):
    decided = [race for race in every_part_struck.timed_races if not race.is_void]
    outages = [outage for outage in every_part_struck.record.outages if outage.stops_play]

    assert any(race.was_open_at(outage.began) for race in decided for outage in outages)
    assert any(slam.attempts > 1 for race in decided for slam in race.slams)
    assert any(race.caller not in race.game.people for race in decided)
