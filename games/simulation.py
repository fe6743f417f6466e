"""Marks games that are made up and played in the past, as the demo's are.

No web process takes part in them, so they wait for no heartbeat, and they are news to nobody.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_simulating = ContextVar("simulating", default=False)


@contextmanager
def simulating() -> Iterator[None]:
    token = _simulating.set(True)
    try:
        yield
    finally:
        _simulating.reset(token)


def is_simulating() -> bool:
    return _simulating.get()
