"""How states and events are stored. To change a shape, raise FORMAT and upgrade older ones as they are read."""

from typing import Any

import msgspec

from games.rules.events import LoggedEvent
from games.rules.state import State
from games.rules.values import Moment

FORMAT = 2
_READABLE = (1, 2)  # the second only added fields, whose defaults hold for the first

_states = msgspec.json.Decoder(State)
_wakes = msgspec.json.Decoder(dict[int, Moment])


class UnknownFormat(Exception):
    """A later version of Vatra stored this game, so this process cannot read it."""

    def __init__(self, format: int) -> None:
        super().__init__(f"format {format} is of a later version of Vatra")
        self.format = format


UNREADABLE = (UnknownFormat, msgspec.DecodeError)


def as_text(value: object) -> str:
    return msgspec.json.encode(value).decode()


def read_state(format: int, text: str) -> State:
    _require_known(format)
    return _states.decode(text)


def read_wakes(text: str) -> dict[int, Moment]:
    return _wakes.decode(text)


def read_event(format: int, data: Any) -> LoggedEvent:
    _require_known(format)
    return msgspec.convert(data, LoggedEvent)


def _require_known(format: int) -> None:
    if format not in _READABLE:
        raise UnknownFormat(format)
