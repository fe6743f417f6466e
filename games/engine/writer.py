"""The one thread of a process that stores moves. It takes the commands that are waiting together, as one batch."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from enum import Enum
from typing import Any, TypeVar

import structlog

from games.engine import jobs
from games.engine.commands import CheckTimers, Command
from games.engine.jobs import Job
from games.rules.commands import CallFire, SlamTable
from vatra_service.common.queues import Busy, FairQueue
from vatra_service.db import database

Result = TypeVar("Result")

SILENT_CONNECTION_SECONDS = 4
STUCK_SECONDS = 0.25
_A_CALLERS_SHARE = 8  # of a batch
_RETRIES_SHARE = 64
_GATHER_SECONDS = 0.02  # the longest that a batch waits to fill
_LULL_SECONDS = 0.005  # it stops waiting when no command has come for this long

log = structlog.get_logger(__name__)


class Priority(Enum):
    """Most urgent first. Each has its own share of a batch, so that a flood of one starves no other.

    The two numbers are how many commands a batch takes, and how many may wait.
    """

    RACE = 48, 10_000
    DEADLINES = 24, 2000
    MOVES = 16, 200  # few enough that the loop sends one batch's updates while the next is committed
    BOTS = 4, 2000

    def __init__(self, share: int, room: int) -> None:
        self.share, self.room = share, room


def priority_of(command: Command) -> Priority:
    if isinstance(command.what, CheckTimers):
        return Priority.BOTS if command.what.for_a_bot else Priority.DEADLINES
    return Priority.RACE if isinstance(command.what, CallFire | SlamTable) else Priority.MOVES


class Writer:
    def __init__(self) -> None:
        self._thread: threading.Thread | None = None
        self._changed = threading.Condition(threading.Lock())
        self._queues = {priority: FairQueue[Job](priority.room) for priority in Priority}
        self._calls = FairQueue[tuple[Callable[[], Any], Future[Any]]](room=1000)
        self._retries: deque[tuple[float, Job]] = deque()  # soonest first
        self._busy_since: float | None = None
        self._gathering, self._last_batch = False, 0
        self._in_a_batch = threading.local()

    @property
    def is_running(self) -> bool:
        return self._thread is not None

    @property
    def is_in_a_batch_here(self) -> bool:
        return getattr(self._in_a_batch, "now", False)

    @property
    def is_stuck(self) -> bool:
        """Whether one batch is taking too long. Another thread may then call `run_a_batch` in its place."""
        since = self._busy_since
        return since is not None and time.monotonic() - since > STUCK_SECONDS

    @property
    def has_work(self) -> bool:
        with self._changed:
            return self._has_work()

    def start(self) -> None:
        """A web process and Celery's worker call this once. It is a daemon, so a stuck query cannot delay a stop."""
        self._thread = threading.Thread(target=self._serve, name="writer", daemon=True)
        self._thread.start()

    def put(self, job: Job) -> None:
        command, priority = job.command, priority_of(job.command)
        try:
            with self._changed:
                self._queues[priority].put(job, command.player_id or command.game_id)
                if not self._gathering or self._batch_is_ready():
                    self._changed.notify()
        except Busy as full:
            job.future.set_exception(full)

    def call(self, function: Callable[[], Result]) -> Future[Result]:
        """Runs a function before the next batch. So a heartbeat vouches for this very thread and connection."""
        future: Future[Result] = Future()
        with self._changed:
            self._calls.put((function, future), caller="")
            self._changed.notify()
        return future

    def _serve(self) -> None:
        while True:
            with self._changed:
                while not self._has_work():
                    self._changed.wait(self._retries[0][0] - time.monotonic() if self._retries else None)
                self._gather()
            self._busy_since = time.monotonic()
            self.run_a_batch()
            self._busy_since = None

    def _gather(self) -> None:
        """A batch costs as much as several moves. So in a crowd it waits for as long as more commands keep coming."""
        seen, until = 0, time.monotonic() + _GATHER_SECONDS
        self._gathering = self._last_batch + self._waiting() > 2
        while self._gathering and seen < (seen := self._waiting()) and time.monotonic() < until:
            if self._batch_is_ready():
                break
            self._changed.wait(_LULL_SECONDS)
        self._gathering = False

    def _batch_is_ready(self) -> bool:
        queues = self._queues
        return bool(self._calls or queues[Priority.RACE]) or len(queues[Priority.MOVES]) >= Priority.MOVES.share

    def _waiting(self) -> int:
        return sum(map(len, self._queues.values()))

    def _has_work(self) -> bool:
        return bool(self._calls) or any(self._queues.values()) or self._retry_is_due()

    def _retry_is_due(self) -> bool:
        return bool(self._retries) and self._retries[0][0] <= time.monotonic()

    def run_a_batch(self) -> None:
        self._in_a_batch.now = True
        try:
            database.drop_broken_connection()
            with database.cut_off_after(SILENT_CONNECTION_SECONDS):
                self._run_calls()
                later = jobs.attempt(self._take_jobs())
            if later:
                with self._changed:
                    self._retries.extend((time.monotonic() + jobs.PAUSE_SECONDS, job) for job in later)
                    self._changed.notify()
        except Exception:
            log.exception("chore_failed", chore="writer")
        finally:
            self._in_a_batch.now = False

    def _run_calls(self) -> None:
        with self._changed:
            calls = self._calls.take(len(self._calls), len(self._calls))
        for function, future in calls:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(function())
                except Exception as error:
                    future.set_exception(error)

    def _take_jobs(self) -> list[Job]:
        again: list[Job] = []
        with self._changed:
            new = [job for each, queue in self._queues.items() for job in queue.take(each.share, _A_CALLERS_SHARE)]
            while self._retry_is_due() and len(again) < _RETRIES_SHARE:
                again.append(self._retries.popleft()[1])
        self._last_batch = len(new)
        return again + [job for job in new if job.future.set_running_or_notify_cancel()]  # unless its sender gave up


writer = Writer()
