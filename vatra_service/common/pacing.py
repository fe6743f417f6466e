"""Makes a long loop release the GIL often. Otherwise a move on another thread waits 5 ms each time it needs it."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")
_PAUSE_EVERY_SECONDS = 0.0005


def paced(items: Iterable[_Item]) -> Iterator[_Item]:
    rested_at = time.perf_counter()
    for item in items:
        yield item
        if time.perf_counter() - rested_at > _PAUSE_EVERY_SECONDS:
            time.sleep(0.00001)
            rested_at = time.perf_counter()
