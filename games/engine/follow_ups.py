"""What follows from a change, in the same transaction. The `GAME_FOLLOW_UPS` setting lists it, in order."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from typing import NamedTuple

from django.conf import settings
from django.utils.module_loading import import_string

from games.rules.events import AnyEvent, Event
from games.rules.state import State


class StoredEvent(NamedTuple):
    game_id: str
    event: AnyEvent
    state: State  # after the decision that the event was part of
    at: datetime


class FollowUp(NamedTuple):
    events: tuple[type[Event], ...]
    run: Callable[[list[StoredEvent]], None]


def follows(*events: type[Event]) -> Callable[[Callable[[list[StoredEvent]], None]], FollowUp]:
    """The function is given all such events of a batch at once, each game's in order."""
    return lambda function: FollowUp(events, function)


@cache
def followed() -> tuple[type[Event], ...]:
    return tuple(event for follow_up in _listed() for event in follow_up.events)


def run(events: Sequence[StoredEvent]) -> None:
    for follow_up in _listed():
        if theirs := [each for each in events if isinstance(each.event, follow_up.events)]:
            follow_up.run(theirs)


@cache
def _listed() -> list[FollowUp]:
    return [import_string(path) for path in settings.GAME_FOLLOW_UPS]
