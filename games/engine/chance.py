"""The one source of chance: the operating system's, unless a test or a simulation sets another."""

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random, SystemRandom

_sources: list[Random] = [SystemRandom()]


def source() -> Random:
    return _sources[-1]


@contextmanager
def using(chance: Random) -> Iterator[None]:
    _sources.append(chance)
    try:
        yield
    finally:
        _sources.pop()
