import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from vatra_service.common.database import drop_broken_connection

Result = TypeVar("Result")


class Busy(Exception):
    """The job found no free thread in time, and was never started."""


class Overdue(Busy):
    """The job was started and has not ended, as when the database is frozen. It may yet take effect."""


class Lane:
    """A few threads that run blocking work for the event loop, in order of arrival.

    They are daemons, unlike an executor's, so that a stuck query cannot stop the server from stopping.
    """

    def __init__(self, name: str, threads: int, start_within: float, finish_within: float) -> None:
        """Both limits are seconds from a job's arrival."""
        self.name = name
        self._jobs: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._start_within, self._finish_within = start_within, finish_within
        self._unstarted = [threading.Thread(target=self._work, name=name, daemon=True) for _ in range(threads)]

    async def run(
        self, function: Callable[..., Result], *args: Any, unclaimed: Callable[[Result], object] | None = None
    ) -> Result:
        """`unclaimed` is given a result that came when nobody was waiting for it any more."""
        loop = asyncio.get_running_loop()
        outcome: asyncio.Future[Result] = loop.create_future()
        timer: asyncio.TimerHandle
        claim = threading.Lock()  # taken by a thread or by the timer, whichever comes first

        def succeed(result: Result) -> None:
            if not outcome.done():
                outcome.set_result(result)
            elif unclaimed:
                self.run_later(lambda: unclaimed(result))

        def fail(error: Exception) -> None:
            if not outcome.done():
                outcome.set_exception(error)

        def job() -> None:
            if claim.acquire(blocking=False):
                try:
                    drop_broken_connection()
                    loop.call_soon_threadsafe(succeed, function(*args))
                except Exception as error:
                    loop.call_soon_threadsafe(fail, error)

        def give_up() -> None:
            nonlocal timer
            if claim.acquire(blocking=False):
                fail(Busy())
            else:
                timer = loop.call_later(self._finish_within - self._start_within, fail, Overdue())

        timer = loop.call_later(self._start_within, give_up)
        self.run_later(job)
        try:
            return await outcome
        finally:
            timer.cancel()

    def run_later(self, job: Callable[[], object]) -> None:
        while self._unstarted:
            self._unstarted.pop().start()
        self._jobs.put(job)

    def _work(self) -> None:
        while True:
            with suppress(RuntimeError):  # the loop has closed, and nobody waits for the answer
                self._jobs.get()()
