"""How staff find a circle, and the rows that belong to one."""

import uuid
from contextlib import suppress
from typing import Any, ClassVar

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from circles.models import Circle, Member
from circles.selectors import read_code
from games.admin.filters import TypedFilter, players_called
from vatra_service.common import text
from vatra_service.db import searching

_LONGEST = 200  # more than any name


def matching(circles: QuerySet[Circle], typed: str) -> QuerySet[Circle]:
    if not typed.strip():
        return circles
    if not (term := text.clean(typed)[:_LONGEST]):
        return circles.none()
    theirs = Member.objects.current().filter(player__in=players_called(term)).values("circle")
    return circles.filter(searching.containing(term, "name") | Q(code=read_code(term) or "") | Q(pk__in=theirs))


def circles_called(typed: str) -> QuerySet[Circle]:
    """The circle with this id, or else those with this code or exactly this name, or else those whose name has it."""
    with suppress(ValueError):
        return Circle.objects.filter(pk=uuid.UUID(typed))
    if not (term := text.clean(typed)[:_LONGEST]):
        return Circle.objects.none()
    exact = Circle.objects.filter(searching.equal_to(term, "name") | Q(code=read_code(term) or ""))
    return exact if exact.exists() else Circle.objects.filter(searching.containing(term, "name"))


class CircleFilter(TypedFilter):
    """`?circle=NAME`, for rows that have the path `field` to a circle's id."""

    title = _("circle")
    labels: ClassVar = {"circle": _("Name or code")}
    field = "circle_id"

    def of(self, rows: QuerySet[Any], circles: QuerySet[Circle]) -> QuerySet[Any]:
        return rows.filter(**{f"{self.field}__in": circles.values("pk")})

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.typed["circle"]:
            return queryset
        circles = circles_called(self.typed["circle"])
        found = len(circles[:2])
        if not found:
            messages.warning(request, _("No circle has that code, that name, or a name that contains it."))
        elif found > 1:
            messages.info(request, _("Several circles have such a name. For one of them, type its code."))
        return self.of(queryset, circles)


class MemberFilter(CircleFilter):
    """For rows that have the path `field` to a player, who must be in the circle now."""

    field = "pk"

    def of(self, rows: QuerySet[Any], circles: QuerySet[Circle]) -> QuerySet[Any]:
        return rows.filter(
            **{f"{self.field}__in": Member.objects.current().filter(circle__in=circles).values("player")}
        )
