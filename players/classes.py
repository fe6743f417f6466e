"""A member's class, as the latest list that gave one had it, and the signals with which classes become circles."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.dispatch import Signal

from players.models import Player

# Both have `listed`, a list of `Listed`, and a `leader`, who may be None.
previewing = Signal()  # a receiver returns a `Forecast` for each class
importing = Signal()  # in the import's transaction, with the leader and the members locked


class Listed(NamedTuple):
    key: str
    name: str
    members: dict[UUID, str]  # each one's name


class Forecast(NamedTuple):
    name: str
    sentences: list[str]
    changes: bool


def key(name: str) -> str:
    """The same for 4b, 4.b and 4 B, and empty for a dash. It sorts 4b before 10a."""
    parts = re.findall(r"\d+|[^\W\d_]+", name.lower())
    return " ".join(part.zfill(2) if part.isdecimal() else part for part in parts)


def of(player: Player) -> str:
    """For many players, prefetch their `memberships`."""
    named = [(each.pk, each.class_name) for each in player.memberships.all() if each.class_name]
    return max(named)[1] if named else ""


def gather(members: Iterable[tuple[str, UUID, str]]) -> list[Listed]:
    """From each member's class, id and name."""
    found: dict[str, Listed] = {}
    for class_name, player_id, name in members:
        if each := key(class_name):
            found.setdefault(each, Listed(each, class_name, {})).members[player_id] = name
    return sorted(found.values())


def forecast(listed: list[Listed], leader: Player | None) -> list[Forecast]:
    answers: Sequence[tuple[object, Any]] = previewing.send(None, listed=listed, leader=leader)
    return [each for _receiver, answer in answers for each in answer]
