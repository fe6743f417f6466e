import pytest

from games.engine import heartbeats
from games.models import Game, Heartbeat
from games.timers import looking
from tests.engine.scenes import CLOSES_MS, DEADLINE_MS, TURN_MS, fired, pass_a_card
from tests.support.tables import Party
from vatra_service.common.clock import to_ms


@pytest.fixture
def party(trio):
    return Party.gather(trio).start()


def deadline():
    return to_ms(Game.objects.get().deadline)


def celery_looks(party):
    looking.sweep_for_celery()
    looking.answer_prompt(party.id, to_ms(Game.objects.get().due_at))


def web_returns():
    heartbeats.beat(Heartbeat.Role.WEB)


def passes(party):
    return party.view()["hand"]["passes"]


def test_celery_applies_a_deadline_while_the_web_is_up(party, clock):
    clock.advance(TURN_MS)
    looking.sweep_for_celery()

    assert passes(party) == 1


@pytest.mark.parametrize("gap_ms", [500, 2000, 3001, 600_000])
def test_celery_applies_no_deadline_while_the_web_is_away(party, clock, gap_ms):
    clock.advance(TURN_MS - 500)
    version = Game.objects.get().version

    clock.outage(gap_ms)
    celery_looks(party)

    assert Game.objects.get().version == version


@pytest.mark.parametrize("looker", [looking.sweep, looking.sweep_for_celery])
def test_a_wait_that_ran_out_in_an_outage_starts_again_in_full(party, clock, looker):
    clock.outage(TURN_MS + 5000)
    web_returns()
    looker()

    assert deadline() == clock.ms + TURN_MS
    clock.run(TURN_MS - 1)
    assert passes(party) == 0
    clock.run(1)
    assert passes(party) == 1


def test_the_first_move_after_an_outage_is_in_time_even_before_any_heartbeat(party, clock):
    clock.outage(TURN_MS + 5000)

    assert pass_a_card(party).ok["hand"]["passes"] == 1
    assert party.events()[-1]["auto"] is False


def test_a_wait_that_outlasts_an_outage_keeps_its_deadline(party, clock):
    promised = deadline()
    clock.outage(10_000)
    web_returns()

    clock.run(promised - clock.ms - 1)
    assert (deadline(), passes(party)) == (promised, 0)
    clock.run(1)
    assert passes(party) == 1


def test_a_wait_that_ends_before_clients_can_reconnect_starts_again(party, clock):
    clock.outage(TURN_MS - 500)
    web_returns()

    clock.run(500)

    assert (deadline(), passes(party)) == (clock.ms + TURN_MS, 0)


@pytest.mark.parametrize(("gap_ms", "timeouts"), [(3000, 1), (3001, 0)])
def test_a_gap_of_up_to_three_seconds_is_no_outage(party, clock, gap_ms, timeouts):
    clock.advance(TURN_MS - 1000)
    clock.outage(gap_ms)
    web_returns()

    looking.sweep_for_celery()

    assert passes(party) == timeouts


@pytest.mark.parametrize("gap_ms", [DEADLINE_MS + 1, CLOSES_MS, 60_000])
def test_a_window_that_ran_out_in_an_outage_opens_again(trio, clock, gap_ms):
    party, slam = fired(trio)
    clock.outage(gap_ms)
    celery_looks(party)

    assert party.do(1, "slam", slam).ok["hand"]["fire"]["slammed"] == [1]
    assert deadline() == clock.ms + DEADLINE_MS


def test_the_sweep_keeps_celerys_heartbeat(db, clock):
    assert not heartbeats.is_alive(Heartbeat.Role.CELERY)
    looking.sweep_for_celery()

    clock.advance(3000)
    assert heartbeats.is_alive(Heartbeat.Role.CELERY)
    clock.advance(1)
    assert not heartbeats.is_alive(Heartbeat.Role.CELERY)
