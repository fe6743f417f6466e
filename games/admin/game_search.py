"""How staff find games. Every way goes by public columns alone."""

import re
import uuid
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from games.models import Game, Seat
from games.models.choices import choices
from games.outbound.codes import read_code
from games.rules.state import Phase
from players.models import Player
from vatra_service.common import text


class PhaseFilter(admin.SimpleListFilter):
    title = "phase"
    parameter_name = "phase"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return choices(Phase)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Game]) -> QuerySet[Game]:
        phase = text.clean(self.value() or "").lower()
        return queryset.filter(phase=phase) if phase else queryset


class OverdueFilter(admin.SimpleListFilter):
    title = "deadline"
    parameter_name = "overdue"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Overdue")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Game]) -> QuerySet[Game]:
        if not (answer := self.value()):
            return queryset
        return queryset & Game.objects.overdue() if answer.lower() == "yes" else queryset.none()


class LiveFilter(admin.SimpleListFilter):
    title = "activity"
    parameter_name = "live"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Live")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Game]) -> QuerySet[Game]:
        if not (answer := self.value()):
            return queryset
        return queryset & Game.objects.unfinished() if answer.lower() == "yes" else queryset.none()


class PlayerFilter(admin.SimpleListFilter):
    """Reached by a link. It lists the chosen player alone, as a club has thousands."""

    title = "player"
    parameter_name = "player"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        username = self.value()
        return [(username, text.clean(username))] if username else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Game]) -> QuerySet[Game]:
        return queryset.filter(pk__in=_ids_of_games_with(text.clean(self.value() or "")))


FILTERS = (OverdueFilter, LiveFilter, PhaseFilter, PlayerFilter)


def matching(games: QuerySet[Game], typed: str) -> QuerySet[Game]:
    if not typed.strip():
        return games
    term = text.clean(typed)
    named = Game.objects.filter(Q(code=read_code(term) or "") | _id_starts_with(term)).values("pk")
    # A union lets each half use its index, where an OR would read every game.
    return games.filter(pk__in=named.union(_ids_of_games_with(term)))


def _ids_of_games_with(username: str) -> QuerySet[Seat, Any]:
    return Seat.objects.filter(player__in=Player.objects.named(username)).values("game_id")


def _id_starts_with(term: str) -> Q:
    digits = term.lower().removeprefix("game ").replace("-", "")
    if not re.fullmatch("[0-9a-f]{8,32}", digits):
        return Q()
    return Q(pk__range=(uuid.UUID(digits.ljust(32, "0")), uuid.UUID(digits.ljust(32, "f"))))
