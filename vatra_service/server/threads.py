"""Threads that run blocking code for the event loop, and the limits on waiting for them."""

import asyncio
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from contextvars import copy_context
from functools import partial
from math import inf
from time import monotonic
from typing import Any, NamedTuple, TypeVar

import structlog

from vatra_service.api.handoff import Work
from vatra_service.common.queues import Busy, FairQueue, Overdue
from vatra_service.db import database

Result = TypeVar("Result")

log = structlog.get_logger(__name__)


class Limits(NamedTuple):
    start_within: float | None  # seconds. None waits for as long as it takes
    finish_within: float
    room: int = 1000  # how many jobs may wait
    lane: str = "slow"  # the label in `vatra_requests_shed_total`
    # For how long a request keeps its place while its queue moves. To refuse a crowd would only make it ask again.
    # Work that a race may be waiting for has none, as it is the refusal that excuses a player.
    in_a_crowd: float = 0


_A_CROWDS_SECONDS = 30
_READS_A_BROWSING = 4  # while both wait. So a crowd that opens sockets queues where it may, before their two reads
_SLUGGISH_SECONDS = 1  # a job that takes longer is no sign that its queue moves

LIMITS = {
    Work.RACE: Limits(None, 4, room=10_000, lane="moves"),
    Work.MOVE: Limits(1, 4, room=200, lane="moves"),
    Work.READ: Limits(2, 4, lane="reads"),
    Work.BROWSING: Limits(2, 4, lane="reads", in_a_crowd=_A_CROWDS_SECONDS),
    Work.UPKEEP: Limits(2, 4, lane="reads"),
    Work.LOCKING: Limits(2, 4, lane="tables", in_a_crowd=_A_CROWDS_SECONDS),
    Work.POLLING: Limits(3, 20),
    Work.SIGN_IN: Limits(15, 60, in_a_crowd=_A_CROWDS_SECONDS),
    Work.SLOW: Limits(15, 60),
    Work.PAGE: Limits(10, 20, lane="pages", in_a_crowd=_A_CROWDS_SECONDS),
}


class _Job(NamedTuple):
    function: Callable[[], Any]
    future: Future[Any]


class ThreadPool:
    """Kinds of work take turns, and only moves may take every thread. Each thread keeps its own database connection.

    The threads are daemons, unlike an executor's, so that a stuck query cannot keep the server from stopping.
    """

    def __init__(self, name: str, size: int) -> None:
        self._name, self._size = name, size
        self._queues = {work: FairQueue[_Job](limits.room) for work, limits in LIMITS.items()}
        self._running: Counter[Work] = Counter()
        self._moved_at = dict.fromkeys(LIMITS, -inf)
        self._reads_since_browsing = _READS_A_BROWSING
        self._started = 0
        self._changed = threading.Condition(threading.Lock())

    def waiting_of(self, work: Work, caller: str) -> int:
        with self._changed:
            return self._queues[work].waiting_of(caller)

    def is_moving(self, work: Work) -> bool:
        """Whether jobs of this kind are getting done, as they are not while the database is locked or frozen."""
        return monotonic() - self._moved_at[work] < (LIMITS[work].start_within or inf)

    def submit(self, work: Work, function: Callable[..., Result], *args: Any, caller: str = "") -> Future[Result]:
        job = _Job(partial(copy_context().run, function, *args), Future())
        with self._changed:
            self._queues[work].put(job, caller)
            if self._may_start(work):
                self._changed.notify()
                if self._started < min(self._size, self._running.total() + sum(map(len, self._queues.values()))):
                    self._started += 1
                    threading.Thread(target=self._serve, name=self._name, daemon=True).start()
        job.future.add_done_callback(partial(self._drop_if_cancelled, work, caller))
        return job.future

    async def run(self, work: Work, function: Callable[..., Result], *args: Any, caller: str = "") -> Result:
        return await result_of(self.submit(work, function, *args, caller=caller), work)

    def run_later(self, work: Work, function: Callable[[], object]) -> None:
        """For a job that nobody waits for."""
        try:
            self.submit(work, function).add_done_callback(_log_failure)
        except Busy:
            log.warning("job_dropped", work=work.name.lower())

    def _drop_if_cancelled(self, work: Work, caller: str, future: Future[Any]) -> None:
        """Or the caller's next request would seem to wait behind their own, and its wait would not be forgiven."""
        if future.cancelled():
            with self._changed:
                self._queues[work].remove(lambda job: job.future is future, caller)

    def _may_start(self, work: Work) -> bool:
        if work is Work.BROWSING and self._queues[Work.READ] and self._reads_since_browsing < _READS_A_BROWSING:
            return False
        return bool(self._queues[work]) and (work.is_a_move or self._running[work] < max(1, self._size - 1))

    def _serve(self) -> None:
        while True:
            with self._changed:
                while (work := next(filter(self._may_start, self._queues), None)) is None:
                    self._changed.wait()
                queue = self._queues[work] = self._queues.pop(work)  # to the back of the line
                (job,) = queue.take(1)
                self._running[work] += 1
                self._reads_since_browsing += work is Work.READ
                if work is Work.BROWSING:
                    self._reads_since_browsing = 0
                if any(map(self._may_start, self._queues)):
                    self._changed.notify()
            began = monotonic()
            _run(job, work)
            del job
            if monotonic() - began < _SLUGGISH_SECONDS:
                self._moved_at[work] = monotonic()
            with self._changed:
                self._running[work] -= 1


def _run(job: _Job, work: Work) -> None:
    if not job.future.set_running_or_notify_cancel():
        return
    try:
        database.drop_broken_connection()
        # An import or an export may outlast its request. Anything else has met a database that has gone silent.
        with nullcontext() if work is Work.SLOW else database.cut_off_after(LIMITS[work].finish_within):
            result = job.function()
    except BaseException as error:
        job.future.set_exception(error)
    else:
        job.future.set_result(result)


def _log_failure(future: Future[Any]) -> None:
    if error := future.exception():
        log.error("chore_failed", exc_info=error)


class _Timeout:
    """Cancels a job that does not start in time, and calls `on_overdue` for one that does not end in time.

    A closure that sets its own timer would be a cycle, and keep the whole request until a rare full collection.
    """

    def __init__(
        self, job: Future[Any], limits: Limits, queue_is_moving: Callable[[], bool], on_overdue: Callable[[], None]
    ) -> None:
        self._job, self._limits, self._queue_is_moving, self._on_overdue = job, limits, queue_is_moving, on_overdue
        self._loop, patience = asyncio.get_running_loop(), limits.start_within
        self._timer = None if patience is None else self._loop.call_later(patience, self._give_up, patience)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _give_up(self, patience: float, times: int = 1) -> None:
        if patience * times < self._limits.in_a_crowd and not self._job.running() and self._queue_is_moving():
            self._timer = self._loop.call_later(patience, self._give_up, patience, times + 1)
        elif not self._job.cancel():
            self._timer = self._loop.call_later(self._limits.finish_within - patience, self._on_overdue)


async def result_of(
    future: Future[Result],
    work: Work,
    unclaimed: Callable[[Result], object] | None = None,
    queue_is_moving: Callable[[], bool] = bool,
) -> Result:
    """Waits for a pool's or the writer's job. Raises `Busy` if it has not started in time, and then it never will.

    `unclaimed` gets a result that comes after `Overdue` was raised.
    """
    loop = asyncio.get_running_loop()
    done = loop.create_future()  # with whether the job ended in time

    def wake(in_time: bool) -> None:
        if not done.done():
            done.set_result(in_time)

    def wake_from_thread(_: object) -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(wake, True)

    future.add_done_callback(wake_from_thread)
    timeout = _Timeout(future, LIMITS[work], queue_is_moving, on_overdue=partial(wake, False))
    try:
        in_time = await done
    finally:
        timeout.cancel()
    if not in_time:
        if unclaimed:
            future.add_done_callback(lambda late: late.exception() or unclaimed(late.result()))
        raise Overdue
    if future.cancelled():
        raise Busy
    return future.result()
