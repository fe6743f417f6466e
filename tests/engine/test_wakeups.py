from contextlib import contextmanager
from unittest.mock import Mock

import pytest

from games.models import Game
from games.selectors import snapshots
from games.timers import checks, scheduler
from games.timers.scheduler import Wakeup
from tests.engine.scenes import CLOSES_MS, dealt_sets, fired, pass_a_card
from tests.support.tables import Party
from vatra_service.common.clock import to_ms


@pytest.fixture
def scheduled(monkeypatch, django_capture_on_commit_callbacks):
    """Collects the times at which Celery is asked to wake a game."""

    @contextmanager
    def watch():
        celery, times = Mock(), []
        with monkeypatch.context() as patch:
            patch.setattr(checks, "PATIENCE_SECONDS", 0)
            patch.setattr(scheduler, "current_app", celery)
            patch.setattr(scheduler, "redis", Mock(later=lambda work: work(None)))
            with django_capture_on_commit_callbacks(execute=True):
                yield times
        times.extend(to_ms(call.kwargs["eta"]) for call in celery.send_task.call_args_list)

    return watch


def test_an_ordinary_pass_queues_no_task(trio, clock, scheduled):
    party = Party.gather(trio).start()
    clock.advance(100)

    with scheduled() as times:
        pass_a_card(party).ok

    assert times == []


def test_a_short_window_gets_one_task_at_its_fire_and_none_at_a_slam(trio, clock, scheduled):
    party = dealt_sets(trio, reaction_seconds=1)

    with scheduled() as times:
        party.do(0, "fire").ok
        party.do(1, "fire").ok

    assert times == [clock.ms + CLOSES_MS - 4000]


def test_a_longer_window_gets_its_task_from_the_sweep_if_it_is_still_open(trio, clock, scheduled):
    party, closes_at = dealt_sets(trio), clock.ms + CLOSES_MS

    with scheduled() as at_first:
        party.do(0, "fire").ok
    with scheduled() as then:
        clock.advance(CLOSES_MS - 1500)
        checks.sweep()
        clock.advance(1000)
        checks.sweep()

    assert (at_first, then) == ([], [closes_at])


def test_bots_queue_one_task_for_the_first_to_wake(api, scheduled):
    party = Party.gather([api.guest()], bots=["easy", "hard"])

    with scheduled() as times:
        party.start()

    assert times == [min(snapshots.load(party.id).wakes.values())]


def test_answering_one_bots_wakeup_queues_the_next(api, clock, scheduled):
    party, _ = fired([api.guest()], bots=["easy", "hard"])
    first, second = sorted(snapshots.load(party.id).wakes.values())
    clock.advance(first - clock.ms)

    with scheduled() as times:
        checks.wake([Wakeup(party.id, first)])

    assert times == [second]


def test_a_short_pause_queues_one_task_for_its_end(trio, clock, scheduled):
    party, _ = fired(trio, losses_to_end=2, pause_seconds=2)

    with scheduled() as times:
        party.play_until("paused")

    assert times == [clock.ms + 2000]


def test_an_early_wakeup_changes_nothing_and_is_queued_again(trio, clock, scheduled):
    party, _ = fired(trio)
    due_at, version = clock.ms + CLOSES_MS, Game.objects.get().version
    clock.advance(1000)

    with scheduled() as times:
        checks.wake([Wakeup(party.id, due_at)])

    assert (Game.objects.get().version, times) == (version, [due_at])


@pytest.mark.parametrize("late_ms", [0, 20_000])
def test_a_wakeup_closes_the_window_once_however_late_or_often_it_comes(trio, clock, scheduled, late_ms):
    party, _ = fired(trio)
    due_at, version = clock.ms + CLOSES_MS, Game.objects.get().version
    clock.advance(CLOSES_MS + late_ms)

    with scheduled() as times:
        checks.wake([Wakeup(party.id, due_at)])
        checks.wake([Wakeup(party.id, due_at)])

    assert (party.view()["phase"], Game.objects.get().version, times) == ("naming", version + 1, [])


@pytest.mark.parametrize(("gap_ms", "again"), [(1000, True), (5000, False)])
def test_a_wakeup_waits_for_a_late_heartbeat_but_not_through_an_outage(trio, clock, scheduled, gap_ms, again):
    party, _ = fired(trio)
    due_at = clock.ms + CLOSES_MS
    clock.advance(CLOSES_MS - 500)
    clock.silence(gap_ms)

    with scheduled() as times:
        checks.wake([Wakeup(party.id, due_at)])

    assert times == ([clock.ms + 40] if again else [])


def test_a_wakeup_for_a_game_that_is_gone_is_dropped(db, clock, scheduled):
    with scheduled() as times:
        checks.wake([Wakeup("00000000-0000-4000-8000-000000000000", clock.ms)])

    assert times == []
