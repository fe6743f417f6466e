"""Celery's tasks. Each hands its work to the worker's writer or its pool, so Celery's threads keep no connection."""

from functools import partial

from celery import shared_task
from celery.signals import worker_init

from games.engine.announcing import committed
from games.engine.writer import writer
from games.fairness import handovers, heartbeats
from games.live import installation
from games.services import cleanup
from games.timers import checks, scheduler
from games.timers.scheduler import WAKEUP_TASK, LocalScheduler, Wakeup
from vatra_service.api.handoff import Work
from vatra_service.db.chores import chore
from vatra_service.server.threads import ThreadPool

pool = ThreadPool("worker", 3)


@worker_init.connect
def start_the_writer(**signal: object) -> None:
    """The worker keeps its own wakeups, as sending itself a task would cost more than a bot's move does."""
    writer.start()
    scheduler.use(LocalScheduler(on_due=lambda wakeups: writer.call(partial(wake_now, wakeups))))
    committed.connect(_save_handovers)


@shared_task(name=WAKEUP_TASK)
def wake(game_id: str, due_at: int, for_a_bot: bool = False) -> None:
    """Closes a reaction window, times a turn out, moves a bot or ends a pause."""
    scheduler.schedule_wakeup(Wakeup(game_id, due_at, for_a_bot))


@shared_task(name="games.sweep")
def sweep() -> None:
    """Schedules the coming deadlines, and finds the games whose wakeup was lost."""
    if not pool.waiting_of(Work.UPKEEP, caller=""):
        pool.run_later(Work.UPKEEP, sweep_now)


@shared_task(name="games.clean_up")
def clean_up() -> None:
    pool.run_later(Work.SLOW, chore("clean_up")(cleanup.clean_up))


@chore("wake")
def wake_now(wakeups: list[Wakeup]) -> None:
    if heartbeats.web_is_alive():  # or bots would play on while people cannot
        checks.wake(wakeups)


@chore("sweep")
def sweep_now() -> None:
    heartbeats.beat_for_celery()
    installation.look_up()
    handovers.save()
    if heartbeats.web_is_alive():
        checks.sweep()


def _save_handovers(**signal: object) -> None:
    """The verdict needs to know when a bot's Fire was committed, and the worker has no heartbeat to store that."""
    if handovers.unsaved:
        with chore("handovers"):
            handovers.save()
