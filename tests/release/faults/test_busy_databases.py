"""The database is up, but some or all moves cannot get through to it."""

import time

import pytest

from tests.release.faults import checks, databases, trial
from tests.release.faults.manners import BRISK, ONE_ABSENT, RACING, RACING_BOTS, one_race
from tests.release.faults.record import Outage
from tests.release.faults.service import EMBEDDED, OUTAGE_SECONDS, WITH_POSTGRESQL, Service
from tests.release.faults.stage import Stage
from tests.release.faults.verdicts import assert_the_absent_racer_lost, assert_the_slowest_lost, injustices

_QUICK_RACE = one_race(100, 200)
_LOCK_TIMEOUT_SECONDS = 3

on_postgresql = pytest.mark.needs("postgres")


@pytest.fixture
def service(stack):
    return Service(stack, WITH_POSTGRESQL)


@pytest.fixture
def stage(service):
    with Stage(service) as stage:
        yield stage


def _is_ready_only_if_it_takes_moves(service, game):
    """A move is tried before and after, since either may get through by luck."""
    before, ready, after = service.try_a_move(game), service.is_ready(), service.try_a_move(game)
    return not (ready and before.status == after.status == 503)


def test_slams_that_wait_for_sqlites_write_lock_count(stack):
    with Stage(Service(stack, EMBEDDED)) as stage:
        tables = stage.seat([one_race(500, 600, 700, 800, 900, window_seconds=1)] * 3)
        stage.fire(tables)
        time.sleep(0.3)  # so that the lock outlasts the window
        with databases.write_lock_held(stage.service):
            time.sleep(1.5)  # the racers slam meanwhile, and the window ends

        assert_the_slowest_lost(stage.verdicts(tables))


@on_postgresql
def test_a_new_process_with_no_free_connection_is_ready_only_if_it_takes_moves(stage, service):
    (table,) = stage.seat([_QUICK_RACE])
    service.restart_web(seconds=0)

    with databases.no_free_connection(service):
        assert _is_ready_only_if_it_takes_moves(service, table.game)


@on_postgresql
@pytest.mark.parametrize("cut", ["true", "query NOT LIKE '%heartbeat%'"], ids=["all", "all but the heartbeat's"])
def test_losing_connections_when_none_is_free_is_an_outage(service, cut):
    def take_the_connections(record):
        with databases.no_free_connection(service, cut):
            outage = Outage("crowd out", "postgres", began=time.time())
            while time.time() < outage.began + OUTAGE_SECONDS:
                time.sleep(0.5)  # spreads the probes over the outage
                readiness.append(_is_ready_only_if_it_takes_moves(service, record.games[0]))
            outage.ended = time.time()
        service.await_recovery(outage, record)

    readiness = []
    played = trial.run(service, [BRISK, RACING, RACING, RACING_BOTS], take_the_connections)

    assert played.record.unavailable
    assert [fault for check in checks.ALL for fault in check(played)] == []
    assert all(readiness)


@on_postgresql
def test_one_silent_connection_blocks_no_fire_for_long(stage, service):
    races = stage.race(stage.seat([_QUICK_RACE]))  # so that every connection that a race needs is open
    backends = databases.backends(service)

    for backend, table in zip(backends, stage.seat([_QUICK_RACE] * len(backends)), strict=True):
        with databases.silent(backend):
            stage.fire([table], seconds=15)
            races += stage.verdicts([table])

    assert len(races) > 1
    assert injustices(races) == []


@on_postgresql
def test_a_locked_game_holds_up_no_other(stage, service):
    racing, passing, *others = stage.seat([one_race(500, 600), _QUICK_RACE, ONE_ABSENT, _QUICK_RACE, _QUICK_RACE])
    stage.fire([racing])

    with databases.rows_locked(service, [racing.game, passing.game]):
        stage.meanwhile(passing.pass_a_card())
        locked_at = time.time()
        others += stage.seat([_QUICK_RACE])
        missed, *races = stage.race(others)

    moves = [move for table in others for move in table.game.moves if move.sent_at > locked_at]
    assert max(move.answered_at - move.sent_at for move in moves) < _LOCK_TIMEOUT_SECONDS - 1
    assert_the_absent_racer_lost(missed)
    assert_the_slowest_lost(races + stage.verdicts([racing]))
