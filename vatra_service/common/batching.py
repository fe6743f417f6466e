"""Lets jobs that wait at the same moment share a query or a commit, which costs little more than any one would.

A `Batch` runs each job on a greenlet, so the job stays plain blocking code with its own context. Anywhere else, and
inside a transaction, the same call is a batch of one.
"""

import heapq
import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextvars import Context
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import connections
from greenlet import getcurrent, greenlet

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batched(Generic[Item, Result]):
    """Called with one item. `for_all` gets many, and returns for each its result or the error to raise."""

    def __init__(self, for_all: Callable[[list[Item]], Sequence[Result | Exception]]) -> None:
        self.for_all = for_all

    def __call__(self, item: Item) -> Result:
        result: Result | Exception = _step_aside(_Call(self, item)) if _may_step_aside() else self.for_all([item])[0]
        if isinstance(result, Exception):
            raise result
        return result


def pause(seconds: float) -> None:
    """Sleeps, without holding up the other jobs of a batch."""
    if _may_step_aside():
        _step_aside(_Pause(time.monotonic() + seconds))
    else:
        time.sleep(seconds)


class _Call(NamedTuple):
    batched: Batched[Any, Any]
    item: object


class _Pause(NamedTuple):
    until: float


class _Runner(greenlet):
    """Runs one job after another, as a new greenlet costs as much as a query."""

    def __init__(self) -> None:
        super().__init__()
        self.switch()

    def run(self) -> None:
        while True:
            Context().run(_step_aside(None))


def _may_step_aside() -> bool:
    # The jobs of a thread share its connection, and so would share an open transaction.
    return isinstance(getcurrent(), _Runner) and not connections["default"].in_atomic_block


def _step_aside(reason: _Call | _Pause | None) -> Any:
    parent = getcurrent().parent
    assert parent is not None
    return parent.switch(reason)


class Batch:
    """One thread's jobs. They must catch their own errors."""

    def __init__(self, after_each_step: Callable[[], object] = lambda: None) -> None:
        self._after_each_step = after_each_step
        self._idle: list[_Runner] = []
        self._calls: defaultdict[Batched[Any, Any], list[tuple[_Runner, object]]] = defaultdict(list)
        self._paused: list[tuple[float, int, _Runner]] = []
        self._order = itertools.count()

    @property
    def rest_seconds(self) -> float | None:
        """Until a paused job wants to go on."""
        return max(0, self._paused[0][0] - time.monotonic()) if self._paused else None

    def run(self, jobs: Iterable[Callable[[], object]]) -> None:
        """Takes these jobs, and those whose pause is over, until each has ended or pauses."""
        while self.rest_seconds == 0:
            self._resume(heapq.heappop(self._paused)[2], None)
        for job in jobs:
            self._resume(self._idle.pop() if self._idle else _Runner(), job)
        self._after_each_step()
        while self._calls:
            batched = next(iter(self._calls))
            calls = self._calls.pop(batched)
            try:
                results = batched.for_all([item for _, item in calls])
            except Exception as error:
                results = [error] * len(calls)
            for (runner, _), result in zip(calls, results, strict=True):
                self._resume(runner, result)
            self._after_each_step()

    def _resume(self, runner: _Runner, value: object) -> None:
        match runner.switch(value):
            case _Call(batched, item):
                self._calls[batched].append((runner, item))
            case _Pause(until):
                heapq.heappush(self._paused, (until, next(self._order), runner))
            case _:
                self._idle.append(runner)
