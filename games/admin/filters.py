"""List filters that are typed in, for values too many to offer as links."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.contrib.admin.views.main import ChangeList
from django.db.models import QuerySet
from django.http import HttpRequest

from players.models import Player


class TypedFilter(admin.ListFilter):
    template = "admin/games/typed_filter.html"
    input_type = "text"
    labels: ClassVar[dict[str, str]]  # by query parameter

    def __init__(self, request: HttpRequest, params: dict[str, Any], model: Any, model_admin: Any) -> None:
        super().__init__(request, params, model, model_admin)
        self.typed: dict[str, str] = {name: params.pop(name, [""])[-1].strip() for name in self.labels}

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

    title = "player"
    labels: ClassVar = {"player": "Username"}

    def of(self, rows: QuerySet[Any], player: Player) -> QuerySet[Any]:
        return rows.filter(seats__player=player)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.typed["player"]:
            return queryset
        player = Player.objects.named(self.typed["player"]).first()
        return self.of(queryset, player) if player else queryset.none()


class DateRangeFilter(TypedFilter):
    """`?from=2026-01-01&to=2026-01-31`: whole UTC days, both included."""

    title = "date (UTC)"
    input_type = "date"
    labels: ClassVar = {"from": "From", "to": "To"}
    field = "created_at"

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        for name, lookup, time_of_day in (("from", "gte", time.min), ("to", "lte", time.max)):
            if not self.typed[name]:
                continue
            try:
                day = date.fromisoformat(self.typed[name])
            except ValueError:
                messages.error(request, f"“{self.labels[name]}” must be a date, such as 2026-01-31.")
                return queryset.none()
            queryset = queryset.filter(**{f"{self.field}__{lookup}": datetime.combine(day, time_of_day, UTC)})
        return queryset
