"""Arranges for a game's timers to be checked at some moment.

A wakeup may come late, twice or never. The game's `due_at` in the database is the truth, and the sweep reads that.
"""

import heapq
import threading
import time
from collections.abc import Callable
from typing import NamedTuple, Protocol

import structlog
from celery import current_app

from games.rules.values import Moment
from vatra_service.common import clock, redis

WAKEUP_TASK = "games.look"
_MOST_PENDING = 100_000

log = structlog.get_logger(__name__)


class Wakeup(NamedTuple):
    game_id: str
    due_at: Moment
    for_a_bot: bool = False


class Scheduler(Protocol):
    def schedule(self, wakeup: Wakeup, at: Moment) -> None:
        """Must not block, as the writer calls it."""


class CeleryScheduler:
    """Sends each wakeup to the worker as a countdown, or gives it to `fallback` while the worker is silent."""

    def __init__(self, fallback: Scheduler | None = None) -> None:
        self._fallback = fallback
        self.worker_is_silent = False

    def schedule(self, wakeup: Wakeup, at: Moment) -> None:
        if self.worker_is_silent and self._fallback:
            self._fallback.schedule(wakeup, at)
        else:
            eta = clock.to_datetime(at)
            redis.later(lambda _: current_app.send_task(WAKEUP_TASK, tuple(wakeup), eta=eta, ignore_result=True))


class LocalScheduler:
    """Keeps wakeups in this process. A thread gives those that are due to `on_due`, which must not block."""

    def __init__(self, on_due: Callable[[list[Wakeup]], object]) -> None:
        self._on_due = on_due
        self._heap: list[tuple[float, Wakeup]] = []
        self._pending: set[Wakeup] = set()
        self._changed = threading.Condition()
        threading.Thread(target=self._serve, name="scheduler", daemon=True).start()

    def schedule(self, wakeup: Wakeup, at: Moment) -> None:
        with self._changed:
            if wakeup not in self._pending and len(self._pending) < _MOST_PENDING:
                self._pending.add(wakeup)
                heapq.heappush(self._heap, (time.monotonic() + (at + 1 - clock.now_ms()) / 1000, wakeup))
                self._changed.notify()

    def _serve(self) -> None:
        while True:
            try:
                self._on_due(self._await_due())
            except Exception:
                log.exception("chore_failed", chore="scheduler")

    def _await_due(self) -> list[Wakeup]:
        due: list[Wakeup] = []
        with self._changed:
            while True:
                while self._heap and self._heap[0][0] <= time.monotonic():
                    due.append(heapq.heappop(self._heap)[1])
                if due:
                    self._pending.difference_update(due)
                    return due
                self._changed.wait(self._heap[0][0] - time.monotonic() if self._heap else None)


_scheduler: Scheduler = CeleryScheduler()  # for a management command. Without Redis it does nothing


def use(scheduler: Scheduler) -> None:
    """A web process and Celery's worker each choose theirs once, as they start."""
    global _scheduler
    _scheduler = scheduler


def schedule_wakeup(wakeup: Wakeup, not_before: Moment = 0) -> None:
    _scheduler.schedule(wakeup, max(wakeup.due_at, not_before))
