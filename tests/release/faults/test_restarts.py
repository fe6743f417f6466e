"""A part of the service stops just as the racers slam."""

import signal
import time

import pytest

from tests.release.faults.manners import one_race
from tests.release.faults.service import EMBEDDED, Service
from tests.release.faults.stage import Stage
from tests.release.faults.verdicts import assert_the_slowest_lost
from tests.support.stack import Stack


@pytest.fixture(scope="module", params=[signal.SIGKILL, signal.SIGTERM], ids=["killed", "stopped"])
def restarted(request):
    """The races that a restart held up: those with reports, and one without."""
    with Stack() as stack, Stage(Service(stack, EMBEDDED)) as stage:
        reported = stage.seat([one_race(300, 900)] * 8 + [one_race(300, 900, by_socket=True)] * 4)
        unreported = stage.seat([one_race(1000, 1600, reported=False)])
        stage.fire(reported + unreported)
        stage.service.restart_web(request.param)
        return stage.verdicts(reported), stage.verdicts(unreported)


def test_the_slowest_loses_a_race_that_a_restart_held_up(restarted):
    races, _ = restarted

    assert any(slam.attempts > 1 for race in races for slam in race.slams)
    assert_the_slowest_lost(races)


def test_without_reports_a_race_that_a_restart_held_up_is_void(restarted):
    _, (race,) = restarted

    assert (race.is_void, race.result["reason"]) == (True, "outage")


@pytest.mark.needs("postgres", "redis-server")
def test_without_redis_nobody_loses_for_following_on_another_server(stack):
    stack.postgres()
    stack.redis()
    stack.web("other")
    with Stage(Service(stack, ("web",))) as stage:
        manners = [one_race(300, 400, 500)] * 12 + [one_race(300, 400, 500, by_socket=True)] * 4
        tables = stage.seat(manners, ports=[stack.port("web"), stack.port("other")])
        stack.stop("redis")
        for table in tables:
            stage.fire([table])
            time.sleep(0.1)  # so that the Fires fall all over the second between a server's looks at the database

        assert_the_slowest_lost(stage.verdicts(tables))
