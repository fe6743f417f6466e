"""Threads that run blocking work for the event loop.

They are daemons, unlike an executor's, so that a stuck query cannot stop the server from stopping.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from typing import Any, TypeVar

from vatra_service.common import batching
from vatra_service.common.pools import Pool, Share
from vatra_service.db import database
from vatra_service.server.queues import FairQueue, Priority

Result = TypeVar("Result")

_STUCK_SECONDS = 0.25
_GATHER_SECONDS = 0.008


class Busy(Exception):
    """The job found no free thread or connection in time, and was never started."""


class Overdue(Busy):
    """The job was started and has not ended, as when the database is frozen. It may yet take effect."""


class _Job:
    def __init__(self, work: Callable[[], Any], report: Callable[[Any], None] | None = None) -> None:
        self.work = work
        self.report = report  # with the result or the error, on the event loop
        self.start_by = float("inf")


class Lane:
    """A few threads, each of which takes one job at a time."""

    def __init__(
        self,
        name: str,
        threads: int,
        start_within: float,
        finish_within: float,
        room: int = 1000,
        cuts_off: bool = True,
        pool: Pool | Share | None = None,
    ) -> None:
        """Both limits are seconds from a job's arrival, and `room` is how many jobs of one priority may wait.

        `cuts_off` breaks the database connection of a thread that has been at one job for `finish_within`.
        `pool` lends each job its connection.
        """
        self.name, self.start_within, self.finish_within = name, start_within, finish_within
        self._room, self._cuts_off, self._pool = room, cuts_off, pool
        self._jobs: FairQueue[_Job] = FairQueue()
        self._changed = threading.Condition(threading.Lock())
        self._gathering = False
        self._unstarted = [partial(self._work, number) for number in range(threads)]

    def waiting_of(self, priority: Priority, caller: str) -> int:
        return self._jobs.waiting_of(priority, caller)

    async def run(
        self,
        function: Callable[..., Result],
        *args: Any,
        priority: Priority = Priority.REST,
        caller: str = "",
        unclaimed: Callable[[Result], object] | None = None,
    ) -> Result:
        """The race and the heartbeat know no limit. `unclaimed` gets a result that nobody waits for any more."""
        limited = priority > Priority.RACE
        if limited and not self._has_room(priority, caller):
            raise Busy
        loop = self._loop = asyncio.get_running_loop()
        outcome: asyncio.Future[Result] = loop.create_future()
        timer: asyncio.TimerHandle | None

        def report(result: Any) -> None:
            if isinstance(result, Exception):
                if not outcome.done():
                    outcome.set_exception(result)
            elif not outcome.done():
                outcome.set_result(result)
            elif unclaimed:
                self.run_later(partial(unclaimed, result))

        def give_up() -> None:
            nonlocal timer
            with self._changed:
                unstarted = self._jobs.remove(job, priority, caller)
            if unstarted:
                report(Busy())
            else:
                timer = loop.call_later(self.finish_within - self.start_within, report, Overdue())

        job = _Job(partial(function, *args), report)
        timer = loop.call_later(self.start_within, give_up) if limited else None
        if limited:
            job.start_by = time.monotonic() + self.start_within
        self._queue(job, priority, caller)
        try:
            return await outcome
        finally:
            if timer:
                timer.cancel()

    def run_later(self, work: Callable[[], object], priority: Priority = Priority.REST, caller: str = "") -> None:
        self._queue(_Job(work), priority, caller)

    def _has_room(self, priority: Priority, caller: str) -> bool:
        """A full lane still takes a caller's only request, so that a few callers cannot shut the others out."""
        room = self._room if self.waiting_of(priority, caller) else 10 * self._room
        return self._jobs.waiting_at(priority) < room

    def _queue(self, job: _Job, priority: Priority, caller: str) -> None:
        while self._unstarted:
            threading.Thread(target=self._unstarted.pop(), name=self.name, daemon=True).start()
        with self._changed:
            self._jobs.put(job, priority, caller)
            if not self._gathering or priority is Priority.RACE:
                self._changed.notify()

    def _work(self, number: int) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(self._jobs.__len__)
                (job,) = self._jobs.take_one()
            with self._pool.lending() if self._pool else nullcontext(), self._tending_the_connection():
                waited_too_long = self._pool and time.monotonic() > job.start_by
                done = [(job, Busy() if waited_too_long else _attempt(job.work))]
            self._report(done)
            del job

    def _tending_the_connection(self) -> AbstractContextManager[None]:
        _attempt(database.drop_broken_connection)
        return database.cut_off_after(self.finish_within) if self._cuts_off else nullcontext()

    def _report(self, done: list[tuple[_Job, Any]]) -> None:
        reports = [partial(job.report, result) for job, result in done if job.report]
        done.clear()
        if reports:
            with suppress(RuntimeError):  # the loop has closed, and nobody waits for an answer
                self._loop.call_soon_threadsafe(lambda: [report() for report in reports])


class BatchLane(Lane):
    """One thread, which takes the waiting jobs together as a `Batch`. Another stands by in case it gets stuck."""

    def __init__(self, name: str, start_within: float, finish_within: float, room: int) -> None:
        super().__init__(name, 2, start_within, finish_within, room)
        self._first_is_busy_since: float | None = None
        self._last_round = 0

    def _work(self, number: int) -> None:
        done: list[tuple[_Job, Any]] = []
        batch = batching.Batch(after_each_step=lambda: self._report(done))

        def run(job: _Job) -> None:
            done.append((job, _attempt(job.work)))

        while True:
            jobs = self._take_as_spare(batch.rest_seconds) if number else self._take_as_first(batch.rest_seconds)
            if jobs or batch.rest_seconds == 0:
                with self._tending_the_connection():
                    batch.run(partial(run, job) for job in jobs)
            del jobs

    def _take_as_first(self, rest_seconds: float | None) -> list[_Job]:
        self._first_is_busy_since = None
        with self._changed:
            # A round costs as much as a move or two. So in a crowd, and only then, the next one gathers for a moment.
            crowd = self._last_round + len(self._jobs) > 2
            if crowd and not self._jobs.waiting_at(Priority.RACE):
                self._gathering = True
                self._changed.wait(_GATHER_SECONDS)
                self._gathering = False
            self._changed.wait_for(self._jobs.__len__, rest_seconds)
            self._first_is_busy_since = time.monotonic()
            jobs = self._jobs.take_a_round()
        self._last_round = len(jobs)
        return jobs

    def _take_as_spare(self, rest_seconds: float | None) -> list[_Job]:
        since = self._first_is_busy_since
        needed = since is not None and time.monotonic() - since > _STUCK_SECONDS
        with self._changed:
            jobs = self._jobs.take_a_round() if needed else []
        if not jobs:
            nap = 0.005 if needed else _STUCK_SECONDS / 2
            time.sleep(nap if rest_seconds is None else min(nap, rest_seconds))
        return jobs


def _attempt(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except Exception as error:
        return error
