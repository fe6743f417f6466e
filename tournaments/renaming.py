"""A tournament's name, which its tables copy."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F

from games.models import Game
from games.services import moderation
from tournaments.models import RoundTable, Tournament
from vatra_service.db import locks


@transaction.atomic
def rename(tournament_id: UUID, name: str) -> None:
    locks.lock_one(Tournament, tournament_id)
    Tournament.objects.filter(pk=tournament_id).update(name=name, version=F("version") + 1)
    tables = RoundTable.objects.filter(tournament=tournament_id).values("game")
    moderation.rename_tables(Game.objects.filter(pk__in=tables), name)


def replace_name(name: str, replacement: str, **signal: Any) -> list[Tournament]:
    """Their tables are left to the sender, which renames every table that has the name."""
    ids = list(Tournament.objects.filter(name=name).values_list("pk", flat=True))
    for tournament_id in ids:
        Tournament.objects.filter(pk=tournament_id).update(name=replacement, version=F("version") + 1)
    return list(Tournament.objects.filter(pk__in=ids))
