import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, TypeVar

from vatra_service.common.database import drop_broken_connection

Result = TypeVar("Result")

_MOST_TOGETHER = 16


class Busy(Exception):
    """The job found no free thread in time, and was never started."""


class Overdue(Busy):
    """The job was started and has not ended, as when the database is frozen. It may yet take effect."""


class _Job(NamedTuple):
    work: Callable[[], Any]
    claim: threading.Lock  # taken by a thread or by the job's timer, whichever comes first
    report: Callable[[Any], None] | None = None  # with the result or the error, on the event loop


class Lane:
    """A few threads that run blocking work for the event loop, in order of arrival.

    They are daemons, unlike an executor's, so that a stuck query cannot stop the server from stopping.
    """

    def __init__(
        self,
        name: str,
        threads: int,
        start_within: float,
        finish_within: float,
        room: int = 1000,
        settle: Callable[[list[Any]], None] | None = None,
    ) -> None:
        """Both limits are seconds from a job's arrival, and `room` is how many jobs may wait.

        With `settle`, a thread takes the jobs that are waiting together, and calls it on their results first.
        """
        self.name, self.settle = name, settle
        self._room, self._start_within, self._finish_within = room, start_within, finish_within
        self._jobs: SimpleQueue[_Job] = SimpleQueue()
        self._unstarted = [threading.Thread(target=self._work, name=name, daemon=True) for _ in range(threads)]

    async def run(
        self, function: Callable[..., Result], *args: Any, unclaimed: Callable[[Result], object] | None = None
    ) -> Result:
        """`unclaimed` is given a result that came when nobody was waiting for it any more."""
        if self._jobs.qsize() >= self._room:
            raise Busy
        loop = self._loop = asyncio.get_running_loop()
        outcome: asyncio.Future[Result] = loop.create_future()
        timer: asyncio.TimerHandle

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
            if job.claim.acquire(blocking=False):
                report(Busy())
            else:
                timer = loop.call_later(self._finish_within - self._start_within, report, Overdue())

        job = _Job(partial(function, *args), threading.Lock(), report)
        timer = loop.call_later(self._start_within, give_up)
        self._queue(job)
        try:
            return await outcome
        finally:
            timer.cancel()

    def run_later(self, work: Callable[[], object]) -> None:
        self._queue(_Job(work, threading.Lock()))

    def _queue(self, job: _Job) -> None:
        while self._unstarted:
            self._unstarted.pop().start()
        self._jobs.put(job)

    def _work(self) -> None:
        while True:
            jobs = [self._jobs.get()]
            with suppress(Empty):
                while self.settle and len(jobs) < _MOST_TOGETHER:
                    jobs.append(self._jobs.get_nowait())
            _attempt(drop_broken_connection)
            done = [(job, _attempt(job.work)) for job in jobs if job.claim.acquire(blocking=False)]
            if self.settle and (failure := _attempt(partial(self.settle, [result for _, result in done]))):
                done = [(job, failure) for job, _ in done]
            with suppress(RuntimeError):  # the loop has closed, and nobody waits for an answer
                for job, result in done:
                    if job.report:
                        self._loop.call_soon_threadsafe(job.report, result)


def _attempt(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except Exception as error:
        return error
