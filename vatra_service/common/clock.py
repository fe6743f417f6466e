"""All code reads the time here, so that tests and simulations can replace the clock."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_sources: list[Callable[[], int]] = [lambda: time.time_ns() // 1_000_000]
_monotonic_sources: list[Callable[[], int]] = [lambda: time.monotonic_ns() // 1_000_000]


def now_ms() -> int:
    return _sources[-1]()


def monotonic_ms() -> int:
    """For measuring durations within one process. Setting the machine's clock does not move it."""
    return _monotonic_sources[-1]()


def now() -> datetime:
    return to_datetime(now_ms())


def to_datetime(ms: int) -> datetime:
    return _EPOCH + ms * _MILLISECOND


def to_ms(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


class StepDetector:
    """Notices when the wall clock is set, by comparing it with the monotonic clock."""

    SMALLEST_STEP_MS = 100

    def __init__(self) -> None:
        self._least, self._most = self._offset()

    def step_ms(self) -> int:
        """By how much the clock has jumped since the last call."""
        (least, most), was_least, was_most = self._offset(), self._least, self._most
        self._least, self._most = least, most
        step = max(least - was_most, 0) or min(most - was_least, 0)
        return round(step) if abs(step) >= self.SMALLEST_STEP_MS else 0

    @staticmethod
    def _offset() -> tuple[float, float]:
        # Returns a range, because the thread may be paused between the readings.
        before, wall, after = time.monotonic(), now_ms(), time.monotonic()
        return wall - after * 1000, wall - before * 1000


@contextmanager
def using(source: Callable[[], int], monotonic: Callable[[], int] | None = None) -> Iterator[None]:
    _sources.append(source)
    _monotonic_sources.append(monotonic or _monotonic_sources[-1])
    try:
        yield
    finally:
        _sources.pop()
        _monotonic_sources.pop()
