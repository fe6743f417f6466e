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


class Lane:
    """A few threads that run blocking work for the event loop, in order of arrival.

    They are daemons, unlike an executor's, so that a stuck query cannot stop the server from stopping.
    """

    def __init__(self, name: str, threads: int, patience_seconds: float) -> None:
        self._jobs: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._patience_seconds = patience_seconds
        self._unstarted = [threading.Thread(target=self._work, name=name, daemon=True) for _ in range(threads)]

    async def run(self, function: Callable[..., Result], *args: Any) -> Result:
        loop = asyncio.get_running_loop()
        outcome: asyncio.Future[Result] = loop.create_future()
        claim = threading.Lock()  # taken by a thread or by the timer, whichever comes first

        def settle(report: Callable[[Any], None], value: object) -> None:
            if not outcome.done():
                report(value)

        def job() -> None:
            if claim.acquire(blocking=False):
                try:
                    drop_broken_connection()
                    loop.call_soon_threadsafe(settle, outcome.set_result, function(*args))
                except Exception as error:
                    loop.call_soon_threadsafe(settle, outcome.set_exception, error)

        def give_up() -> None:
            if claim.acquire(blocking=False):
                settle(outcome.set_exception, Busy())

        timer = loop.call_later(self._patience_seconds, give_up)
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
