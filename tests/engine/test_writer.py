"""The order in which the writer takes commands, and what it refuses."""

import asyncio
import queue
import threading
from unittest.mock import Mock

import pytest

from games.engine import CheckTimers, Command, jobs
from games.engine.jobs import Job
from games.engine.writer import Priority, Writer
from games.rules.commands import Accept, CallFire
from games.timers import web_process
from games.timers.scheduler import CeleryScheduler, LocalScheduler, Wakeup
from vatra_service.common import clock
from vatra_service.common.queues import Busy


@pytest.fixture
def batches(monkeypatch):
    """The game ids of each batch that a writer attempts."""
    taken = []
    monkeypatch.setattr(jobs, "attempt", lambda batch: taken.append([job.command.game_id for job in batch]) or [])
    return taken


def put(writer, game_id, what, count=1):
    made = [Job(Command(game_id, what)) for _ in range(count)]
    for job in made:
        writer.put(job)
    return made[-1].future


def test_the_heartbeat_goes_first_then_the_race_deadlines_moves_and_bots_and_a_flood_starves_none(batches):
    writer = Writer()
    put(writer, "bot", CheckTimers(for_a_bot=True))
    put(writer, "move", Accept())
    put(writer, "deadline", CheckTimers())
    put(writer, "flood", CallFire(), count=400)
    put(writer, "racer", CallFire())
    writer.call(lambda: batches.append("heartbeat"))

    writer.run_a_batch()

    assert batches == ["heartbeat", ["flood", "racer", *["flood"] * 7, "deadline", "move", "bot"]]


def test_a_command_whose_sender_gave_up_is_never_run(batches):
    writer = Writer()
    put(writer, "too late", Accept()).cancel()
    put(writer, "in time", Accept())

    writer.run_a_batch()

    assert batches == [["in time"]]


def test_a_flood_of_moves_is_refused_and_leaves_room_for_others_and_for_slams():
    writer = Writer()

    assert isinstance(put(writer, "flood", Accept(), count=Priority.MOVES.room + 1).exception(0), Busy)
    assert not put(writer, "other", Accept()).done()
    assert not put(writer, "flood", CallFire()).done()


def test_the_writers_thread_outlives_a_failure(monkeypatch):
    monkeypatch.setattr(jobs, "attempt", Mock(side_effect=RuntimeError))
    writer = Writer()
    writer.start()

    assert isinstance(writer.call(lambda: 1 / 0).exception(20), ZeroDivisionError)
    assert writer.call(lambda: writer.is_in_a_batch_here).result(20)


def test_the_local_scheduler_gives_each_wakeup_once_and_none_early():
    due, now = queue.Queue(), clock.now_ms()
    local = LocalScheduler(due.put)

    with local._changed:
        for game_id, at in (("tomorrow", now + 86_400_000), ("second", now - 10), ("first", now - 9000)) * 2:
            local.schedule(Wakeup(game_id, at), at)

    assert [wakeup.game_id for wakeup in due.get(timeout=20)] == ["first", "second"]


def test_wakeups_stay_in_the_process_only_while_the_worker_is_silent():
    celery = CeleryScheduler(fallback := Mock())

    celery.schedule(Wakeup("sent", 0), 0)
    celery.worker_is_silent = True
    celery.schedule(Wakeup("kept", 0), 0)

    fallback.schedule.assert_called_once_with(Wakeup("kept", 0), 0)


def test_a_pools_thread_runs_the_batches_while_the_writer_is_stuck(monkeypatch):
    writer, started, may_end = Writer(), threading.Event(), threading.Event()
    monkeypatch.setattr(web_process, "writer", writer)
    monkeypatch.setattr("games.engine.writer.STUCK_SECONDS", 0)
    writer.start()
    stuck = writer.call(lambda: started.set() or may_end.wait(20))
    assert started.wait(20)

    writer.call(may_end.set)
    asyncio.run(web_process.relieve_the_writer())

    assert stuck.result(20)
