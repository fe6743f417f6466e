"""The order in which a lane takes its work."""

from collections import deque
from enum import IntEnum
from typing import Generic, TypeVar

Job = TypeVar("Job")


class Priority(IntEnum):
    PULSE = 0  # the heartbeat, which the others' deadlines wait for
    RACE = 1
    DEADLINES = 2
    MOVES = 3
    BOTS = 4
    REST = 5


# What one round may take of each, so that a flood of the urgent starves nothing.
_SHARE_OF_A_ROUND = dict(zip(Priority, (1, 48, 24, 24, 4, 2), strict=True))
_A_CALLERS_SHARE = 8


class FairQueue(Generic[Job]):
    """Higher priorities go first, and within one, callers take turns. It is not thread-safe."""

    def __init__(self) -> None:
        self._waiting: dict[Priority, dict[str, deque[Job]]] = {priority: {} for priority in Priority}
        self._lengths = dict.fromkeys(Priority, 0)

    def __len__(self) -> int:
        return sum(self._lengths.values())

    def waiting_at(self, priority: Priority) -> int:
        return self._lengths[priority]

    def waiting_of(self, priority: Priority, caller: str) -> int:
        return len(self._waiting[priority].get(caller, ()))

    def put(self, job: Job, priority: Priority, caller: str) -> None:
        self._waiting[priority].setdefault(caller, deque()).append(job)
        self._lengths[priority] += 1

    def remove(self, job: Job, priority: Priority, caller: str) -> bool:
        """Says whether it was still waiting."""
        theirs = self._waiting[priority].get(caller)
        if not theirs or job not in theirs:
            return False
        theirs.remove(job)
        self._lengths[priority] -= 1
        if not theirs:
            del self._waiting[priority][caller]
        return True

    def take_one(self) -> list[Job]:
        return next(([self._next(priority)] for priority, callers in self._waiting.items() if callers), [])

    def take_a_round(self) -> list[Job]:
        jobs: list[Job] = []
        for priority, callers in self._waiting.items():
            room = _SHARE_OF_A_ROUND[priority]
            for _ in range(_A_CALLERS_SHARE if callers else 0):
                turns = min(room, len(callers))
                jobs += [self._next(priority) for _ in range(turns)]
                room -= turns
        return jobs

    def _next(self, priority: Priority) -> Job:
        callers = self._waiting[priority]
        caller = next(iter(callers))
        theirs = callers.pop(caller)
        job = theirs.popleft()
        if theirs:
            callers[caller] = theirs  # to the back of the line
        self._lengths[priority] -= 1
        return job
