"""Whatever others ask of the server, every slam that is sent in time counts, and the slowest loses."""

from collections import Counter

import pytest

from tests.release.faults import nuisances
from tests.release.faults.manners import ONE_ABSENT, one_race
from tests.release.faults.service import EMBEDDED, WITH_POSTGRESQL, Service
from tests.release.faults.stage import Stage
from tests.release.faults.verdicts import assert_the_absent_racer_lost, assert_the_slowest_lost
from tests.support.api import Api, over_http
from tests.support.stack import wait_until

_SHORT_RACE = one_race(300, 400, 500, window_seconds=1)
_DEADLINE_MS = 3300  # the window and the lag allowance
_LAST_MOMENT = one_race(*range(_DEADLINE_MS - 500, _DEADLINE_MS - 299, 50), window_seconds=3, from_the_call=True)


@pytest.fixture
def stage(stack):
    with Stage(Service(stack, EMBEDDED)) as stage:
        yield stage


def _api(stage):
    return Api(over_http(stage.service.stack.url()))


def _revoked_token(stage):
    guest = _api(stage).guest("Gone")
    guest.delete("/tokens/current").ok
    return guest.token


def _slammed_in_time(races):
    """On a busy machine the racers themselves may be late."""
    return [race for race in races if not any(slam.sent_at > race.after_ms(_DEADLINE_MS - 50) for slam in race.slams)]


@pytest.mark.parametrize(
    "parts",
    [
        pytest.param(EMBEDDED, id="sqlite"),
        pytest.param(WITH_POSTGRESQL, id="postgresql", marks=pytest.mark.needs("postgres")),
    ],
)
def test_slams_just_before_the_deadline_count_at_thirty_tables_at_once(stack, parts):
    stack.env["VATRA_THROTTLE"] = "off"  # one address makes 180 guests
    with Stage(Service(stack, parts)) as stage:
        assert_the_slowest_lost(_slammed_in_time(stage.race(stage.seat([_LAST_MOMENT] * 30))))


def test_slams_just_before_the_deadline_count_on_sockets_too(stack):
    stack.env["VATRA_THROTTLE"] = "off"  # one address makes 180 guests
    by_socket = _LAST_MOMENT._replace(racing=_LAST_MOMENT.racing._replace(by_socket=True))
    with Stage(Service(stack, EMBEDDED)) as stage:
        assert_the_slowest_lost(_slammed_in_time(stage.race(stage.seat([by_socket] * 30))))


def test_a_flood_of_slams_with_a_revoked_token_costs_nobody_a_race(stage):
    flooded, *tables = stage.seat([_LAST_MOMENT] * 7)
    token, statuses = _revoked_token(stage), Counter()
    for _ in range(400):
        stage.meanwhile(nuisances.slam_wrongly(stage.service.port, flooded.game, token, statuses))
    wait_until(lambda: statuses.total() > 400, "the flood to begin")

    assert_the_slowest_lost(_slammed_in_time(stage.race(tables)))
    wait_until(lambda: statuses[429], "the flood to be throttled")
    assert statuses[401]


def test_a_guest_who_renames_themselves_in_twenty_lobbies_costs_nobody_a_race(stage):
    tables, guest, statuses = stage.seat([_SHORT_RACE] * 6), _api(stage).guest("Lark"), Counter()
    for _ in range(20):
        guest.post("/games").ok
    for _ in range(4):
        stage.meanwhile(nuisances.rename(stage.service.port, guest.token, statuses))
    wait_until(lambda: statuses[200], "the renaming to begin")

    assert_the_slowest_lost(stage.race(tables[:3]) + stage.race(tables[3:]))


def test_a_guest_with_twenty_tables_of_bots_changes_no_verdict(stage):
    tables, (token,), passes = stage.seat([ONE_ABSENT] + [_SHORT_RACE] * 5), stage.guests(1), Counter()
    for _ in range(20):
        stage.meanwhile(nuisances.host_bots(stage.service.port, token, passes))
    wait_until(lambda: passes[200] >= 10, "the bots to play", seconds=60)

    missed, *races = stage.race(tables)

    assert_the_slowest_lost(races)
    assert_the_absent_racer_lost(missed)


def test_no_caller_holds_a_race_open_by_refused_or_slow_requests(stage):
    (table,), statuses = stage.seat([ONE_ABSENT]), Counter()
    port, game = stage.service.port, table.game
    for token in [*game.tokens, _revoked_token(stage)]:
        stage.meanwhile(nuisances.slam_slowly(port, game, token))
        for _ in range(5):
            stage.meanwhile(nuisances.slam_wrongly(port, game, token, statuses))
    wait_until(lambda: statuses[401] and statuses[409], "the refusals to begin")

    (race,) = stage.race([table])

    assert_the_absent_racer_lost(race)
    assert not race.was_open_at(race.after_ms(7000))  # which is before the server drops a slow request
