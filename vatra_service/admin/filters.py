"""A list filter whose values are chosen from links. A bad value lists nothing, and a message says why."""

from collections.abc import Mapping
from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


class ChoiceFilter(admin.SimpleListFilter):
    """One of a few values, in any letter case."""

    options: Mapping[str, tuple[StrOrPromise, Q]]  # each value's label and rows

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
