"""List filters: those chosen from links, and those typed in. A bad value lists nothing, and a message says why."""

import uuid
from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.contrib.admin.views.main import ChangeList
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from players.models import Player


class ChoiceFilter(admin.SimpleListFilter):
    """One of a few values, in any letter case."""

    options: ClassVar[dict[str, tuple[StrOrPromise, Q]]]  # each value's label and rows

    @classmethod
    def reads(cls, parameter: str) -> bool:
        return parameter == cls.parameter_name

    def value(self) -> str | None:
        return (super().value() or "").strip().lower() or None

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, StrOrPromise]]:
        return [(value, label) for value, (label, _rows) in self.options.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if (value := self.value()) is None:
            return queryset
        if value not in self.options:
            values = {"name": self.parameter_name, "choices": ", ".join(self.options)}
            messages.error(request, _("“%(name)s” must be one of: %(choices)s.") % values)
            return queryset.none()
        return self.narrow(queryset, value)

    def narrow(self, rows: QuerySet[Any], value: str) -> QuerySet[Any]:
        return rows.filter(self.options[value][1])


class TypedFilter(admin.ListFilter):
    template = "admin/games/typed_filter.html"
    input_type = "text"
    labels: ClassVar[dict[str, StrOrPromise]]  # by query parameter

    def __init__(self, request: HttpRequest, params: dict[str, Any], model: Any, model_admin: Any) -> None:
        super().__init__(request, params, model, model_admin)
        self.typed: dict[str, str] = {name: params.pop(name, [""])[-1].strip() for name in self.labels}

    @classmethod
    def reads(cls, parameter: str) -> bool:
        return parameter in cls.labels

    def has_output(self) -> bool:
        return True

    def expected_parameters(self) -> list[str | None]:
        return list(self.labels)

    def choices(self, changelist: ChangeList) -> Iterator[Any]:
        yield {
            "boxes": [(name, label, self.typed[name]) for name, label in self.labels.items()],
            "others": [(name, value) for name, value in changelist.params.items() if name not in self.labels],
            "clear": any(self.typed.values()) and changelist.get_query_string(remove=self.labels),
        }


class PlayerFilter(TypedFilter):
    """`?player=USERNAME`, in any letter case. Finds a player's games; override `of` for other rows."""

    title = _("player")
    labels: ClassVar = {"player": _("Username")}

    def of(self, rows: QuerySet[Any], player: Player) -> QuerySet[Any]:
        return rows.filter(seats__player=player)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.typed["player"]:
            return queryset
        player = Player.objects.named(self.typed["player"]).first()
        return self.of(queryset, player) if player else queryset.none()


class GameFilter(TypedFilter):
    """`?game=ID`, for rows that belong to a game."""

    title = _("game")
    labels: ClassVar = {"game": _("Id")}

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.typed["game"]:
            return queryset
        try:
            return queryset.filter(game=uuid.UUID(self.typed["game"]))
        except ValueError:
            messages.error(request, _("“Id” must be a game's whole id."))
            return queryset.none()


class DateRangeFilter(TypedFilter):
    """`?from=2026-01-01&to=2026-01-31`: whole UTC days, both included."""

    title = _("date (UTC)")
    input_type = "date"
    labels: ClassVar = {"from": _("From"), "to": _("To")}
    field = "created_at"

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        for name, lookup, time_of_day in (("from", "gte", time.min), ("to", "lte", time.max)):
            if not self.typed[name]:
                continue
            try:
                day = date.fromisoformat(self.typed[name])
            except ValueError:
                messages.error(
                    request, _("“%(name)s” must be a date, such as 2026-01-31.") % {"name": self.labels[name]}
                )
                return queryset.none()
            queryset = queryset.filter(**{f"{self.field}__{lookup}": datetime.combine(day, time_of_day, UTC)})
        return queryset
