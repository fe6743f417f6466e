"""The bounded queue that the thread pools and the engine's writer take their jobs from."""

from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

Job = TypeVar("Job")


class Busy(Exception):
    """A job found no room, or no thread in time, and was never started."""


class Overdue(Busy):
    """A job was started and has not ended in time, as when the database is frozen. It may yet take effect."""


class FairQueue(Generic[Job]):
    """Callers take turns, so that one caller's flood delays only that caller. It is not thread-safe."""

    def __init__(self, room: int) -> None:
        self._room, self._length = room, 0
        self._by_caller: dict[str, deque[Job]] = {}

    def __len__(self) -> int:
        return self._length

    def waiting_of(self, caller: str) -> int:
        return len(self._by_caller.get(caller, ()))

    def put(self, job: Job, caller: str) -> None:
        # A full queue still takes a caller's only job, so that a few callers cannot shut the others out.
        if self._length >= (self._room if caller in self._by_caller else 10 * self._room):
            raise Busy
        self._by_caller.setdefault(caller, deque()).append(job)
        self._length += 1

    def remove(self, is_it: Callable[[Job], bool], caller: str) -> None:
        theirs = self._by_caller.get(caller, deque())
        if (job := next(filter(is_it, theirs), None)) is not None:
            theirs.remove(job)
            self._length -= 1
            if not theirs:
                del self._by_caller[caller]

    def take(self, most: int, most_of_a_caller: int = 1) -> list[Job]:
        jobs: list[Job] = []
        for _ in range(most_of_a_caller):
            if not (turns := min(most - len(jobs), len(self._by_caller))):
                break
            jobs += [self._next() for _ in range(turns)]
        return jobs

    def _next(self) -> Job:
        caller = next(iter(self._by_caller))
        theirs = self._by_caller.pop(caller)
        job = theirs.popleft()
        if theirs:
            self._by_caller[caller] = theirs  # to the back of the line
        self._length -= 1
        return job
