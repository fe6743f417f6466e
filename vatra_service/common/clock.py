"""The one source of the time, so that tests and simulations can set it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_sources: list[Callable[[], int]] = [lambda: time.time_ns() // 1_000_000]


def now_ms() -> int:
    return _sources[-1]()


def now() -> datetime:
    return to_datetime(now_ms())


def to_datetime(ms: int) -> datetime:
    return _EPOCH + ms * _MILLISECOND


def to_ms(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


@contextmanager
def using(source: Callable[[], int]) -> Iterator[None]:
    _sources.append(source)
    try:
        yield
    finally:
        _sources.pop()
