"""The moves that this process has yet to answer, and those that it has turned away.

The heartbeat stores both for the other processes, and `/readyz` reports on them.
"""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from vatra_service.common import clock
from vatra_service.server import listening

_SETTLE_SECONDS = 0.01
_QUIET_TURNS = 4  # of the event loop: from accepting a connection until its request's task has run
_MOST_TURNS = listening.BACKLOG // listening.ACCEPTS_A_TURN + 2 * _QUIET_TURNS
_UNREADY_SECONDS = 1  # after turning a move away
_HEARTBEAT_OVERDUE_SECONDS = 3


class FailedSpan(NamedTuple):
    subject: str
    by_fault: bool  # False if an ordinary move found no room, which never keeps a slam out
    began: int
    ended: int


class Availability:
    """Changed on the event loop only."""

    def __init__(self) -> None:
        self.stopping = False
        self.connections_made = self.connections_open = 0
        self.undated_move_at = 0  # when a move was last found that cannot be dated, or whose client had stopped waiting
        self._held: dict[object, tuple[str, int]] = {}
        self._failures: dict[tuple[str, bool], FailedSpan] = {}
        self._unready_until = 0.0
        self._heartbeat_good_until = float("inf")
        self._good_heartbeat = asyncio.Event()

    @property
    def takes_moves(self) -> bool:
        return self._unready_until <= time.monotonic() < self._heartbeat_good_until

    @property
    def has_failures(self) -> bool:
        return bool(self._failures)

    @contextmanager
    def holding(self, subject: str, arrived_at: int) -> Iterator[None]:
        self._held[move := object()] = (subject, arrived_at)
        try:
            yield
        finally:
            del self._held[move]

    def held(self) -> dict[str, int]:
        """When the oldest unanswered move on each subject arrived."""
        return dict(sorted(self._held.values(), key=lambda move: move[1], reverse=True))

    def turn_away(self, subject: str, arrived_at: int, by_fault: bool) -> None:
        earlier = self._failures.get((subject, by_fault))
        began = min(arrived_at, earlier.began) if earlier else arrived_at
        self._failures[subject, by_fault] = FailedSpan(subject, by_fault, began - 1, clock.now_ms() + 1)

    def become_unready(self) -> None:
        self._unready_until = time.monotonic() + _UNREADY_SECONDS

    def take_failures(self) -> list[FailedSpan]:
        failures, self._failures = self._failures, {}
        return list(failures.values())

    def note_heartbeat(self, healthy: bool) -> None:
        self._heartbeat_good_until = time.monotonic() + _HEARTBEAT_OVERDUE_SECONDS if healthy else 0
        if healthy:
            self._good_heartbeat.set()
            self._good_heartbeat = asyncio.Event()

    async def next_good_heartbeat(self) -> None:
        await self._good_heartbeat.wait()

    async def read_what_has_arrived(self) -> None:
        """Returns once each request that the kernel had at the call is `held` or answered.

        The loop accepts only a few connections a turn. It is given enough turns for a full backlog, and no more.
        """
        await asyncio.sleep(_SETTLE_SECONDS)
        quiet = 0
        for _ in range(_MOST_TURNS):
            before = self.connections_made
            await asyncio.sleep(0)
            quiet = quiet + 1 if self.connections_made == before else 0
            if quiet == _QUIET_TURNS:
                return


availability = Availability()
