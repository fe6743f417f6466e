"""The log by which each process keeps its points tables up to date. Write to it in the transaction of the change."""

import secrets
from collections.abc import Iterable
from typing import NamedTuple, Self
from uuid import UUID

from django.db.models import BigIntegerField, QuerySet

from games.models import PointsChange
from vatra_service.db import sql
from vatra_service.db.compiled import Among, CompiledQuery, Parameter

MOST_CHANGES = 2000  # past that, adding everything up again is as quick
_MOST_OVERTAKEN_BY = 10_000  # changes that may be written while an earlier one has yet to commit

_from = CompiledQuery(lambda: PointsChange.objects.filter(pk__gte=Parameter(BigIntegerField()))[: MOST_CHANGES + 1])
_among = CompiledQuery(lambda: PointsChange.objects.filter(Among("pk")))


def note_games(game_ids: Iterable[object]) -> None:
    _write((game_id, None) for game_id in game_ids)


def note_player(player_id: object) -> None:
    _write([(None, player_id)])


def note_everyone() -> None:
    _write([(None, None)])


def _write(subjects: Iterable[tuple[object, object]]) -> None:
    rows = [{"game_id": game, "player_id": player, "stamp": secrets.randbits(63)} for game, player in subjects]
    sql.insert(PointsChange, rows)


def no_longer_needed() -> QuerySet[PointsChange]:
    """A reader who could still ask for one of these is so far behind that they add everything up again."""
    kept = MOST_CHANGES + _MOST_OVERTAKEN_BY
    latest = PointsChange.objects.order_by("-pk").values_list("pk", flat=True)[kept : kept + 1].first()
    return PointsChange.objects.filter(pk__lte=latest or 0)


class Position(NamedTuple):
    """How far the log has been read. Ids commit out of order, so the `gaps` before `latest` may yet be filled."""

    latest: int = 0
    stamp: int = 0
    gaps: frozenset[int] = frozenset()

    def past(self, stamps: dict[int, int]) -> Self:
        """After reading the changes that have these stamps, by id."""
        latest = max([self.latest, *stamps])
        oldest = latest - _MOST_OVERTAKEN_BY
        awaited = [*self.gaps, *range(max(self.latest, oldest) + 1, latest)]
        gaps = frozenset(pk for pk in awaited if pk > oldest and pk not in stamps)
        return self._replace(latest=latest, stamp=stamps.get(latest, self.stamp), gaps=gaps)


class Changes(NamedTuple):
    games: set[UUID]
    players: set[UUID]
    position: Position


def end() -> Position:
    return Position().past(dict(PointsChange.objects.order_by("-pk").values_list("pk", "stamp")[:_MOST_OVERTAKEN_BY]))


def since(position: Position) -> Changes | None:
    """None if anybody's points may have changed."""
    late = _among.instances(position.gaps) if position.gaps else []
    found = {change.pk: change for change in [*late, *_from.instances(position.latest)]}
    if len(found) > MOST_CHANGES:
        return None
    last_read = found.pop(position.latest, None)
    if (last_read.stamp if last_read else 0) != position.stamp:
        return None
    if not all(change.game_id or change.player_id for change in found.values()):
        return None
    return Changes(
        games={change.game_id for change in found.values() if change.game_id},
        players={change.player_id for change in found.values() if change.player_id},
        position=position.past({pk: change.stamp for pk, change in found.items()}),
    )
