"""The one source of chance: the operating system's, unless a test or a simulation sets another."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from random import Random, SystemRandom

from django.conf import settings
from django.utils.module_loading import import_string

from games.rules.decision import Script, unscripted
from games.rules.state import State

_sources: list[Random] = [SystemRandom()]


def source() -> Random:
    return _sources[-1]


def script_of(game_id: str) -> Callable[[State], Script]:
    """Only a sandbox looks for a script, and only when the rules deal or shuffle."""
    return partial(import_string(settings.SANDBOX_SCRIPTS), game_id) if settings.SANDBOX else unscripted


@contextmanager
def using(chance: Random) -> Iterator[None]:
    _sources.append(chance)
    try:
        yield
    finally:
        _sources.pop()
