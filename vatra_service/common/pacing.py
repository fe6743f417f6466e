"""Long loops that let other threads in. Python would make a move wait 5 ms each time that it needs the interpreter."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")
_STRETCH_SECONDS = 0.0005


def paced(items: Iterable[_Item]) -> Iterator[_Item]:
    rested_at = time.perf_counter()
    for item in items:
        yield item
        if time.perf_counter() - rested_at > _STRETCH_SECONDS:
            time.sleep(0.00001)
            rested_at = time.perf_counter()
