import signal

import pytest

from tests.release.faults import logs
from tests.release.faults.clocks import SteppingService
from tests.release.faults.manners import one_race
from tests.release.faults.service import EMBEDDED, FULL
from tests.release.faults.stage import Stage
from tests.support.api import Api, over_http
from tests.support.stack import wait_until
from tests.support.tables import Party


def _a_turn_times_out(service):
    api = Api(over_http(service.stack.url()))
    party = Party.gather([api.guest(name) for name in ("Ana", "Ben", "Cleo")], turn_seconds=1).start()
    return wait_until(lambda: any("timed_out" in entry.data for entry in logs.read(service)[party.id]), "a timeout", 20)


def test_a_race_in_which_the_clock_steps_back_is_void(stack):
    with Stage(SteppingService(stack, EMBEDDED)) as stage:
        tables = stage.seat([one_race(1000, 1900)])
        stage.fire(tables)
        stage.service.set_clock_back(seconds=2)
        (race,) = stage.verdicts(tables)

    assert (race.is_void, race.result["reason"]) == (True, "outage")


@pytest.mark.needs("postgres", "redis-server")
def test_turns_time_out_under_celery_after_the_clock_steps_back_ten_minutes(stack):
    service = SteppingService(stack, FULL)

    service.set_clock_back(seconds=600)
    assert _a_turn_times_out(service)

    # Beat reads the machine's own clock. Had that stepped, beat would be silent until it had caught up.
    stack.send_signal("beat", signal.SIGSTOP)
    assert _a_turn_times_out(service)
