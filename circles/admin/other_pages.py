"""Adds circles to the pages of games and players, whose apps know nothing of them."""

from typing import Any

from django.contrib import admin
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from circles.admin.search import CircleFilter, MemberFilter
from circles.models import Circle, Member
from games.admin.display import link_to
from games.admin.games import GameAdmin
from games.admin.players import PlayersWithGames
from games.admin.punishments import PunishmentAdmin
from games.admin.statistics import StatisticsAdmin
from games.models import Game, Punishment, Statistics
from players.models import Player

admin.site.unregister([Game, Punishment, Statistics, Player])


class PunishmentFilter(CircleFilter):
    field = "game__circle_id"


class StatisticsFilter(MemberFilter):
    field = "player"


def _with_circles(rows: QuerySet[Any], field: str) -> QuerySet[Any]:
    name = Circle.objects.filter(pk=OuterRef(field)).values("name")
    named: QuerySet[Any] = rows.annotate(circle_name=Subquery(name), circle_pk=F(field))
    return named


@admin.display(description=_("Circle"))
def circle(row: Any) -> str:
    return link_to(Circle(pk=row.circle_pk, name=row.circle_name)) if row.circle_name else ""


@admin.register(Game)
class GamesWithCircles(GameAdmin):
    list_display = (*GameAdmin.list_display, circle)  # type: ignore[assignment]
    list_filter = (*GameAdmin.list_filter, CircleFilter)  # type: ignore[assignment]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        return _with_circles(super().get_queryset(request), CircleFilter.field)

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        page = {"is_nav_sidebar_enabled": False}  # the columns need its room
        return super().changelist_view(request, page | (extra_context or {}))


@admin.register(Punishment)
class PunishmentsWithCircles(PunishmentAdmin):
    list_display = (*PunishmentAdmin.list_display, circle)  # type: ignore[assignment]
    list_filter = (*PunishmentAdmin.list_filter, PunishmentFilter)  # type: ignore[assignment]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Punishment]:
        return _with_circles(super().get_queryset(request), PunishmentFilter.field)


@admin.register(Statistics)
class StatisticsWithCircles(StatisticsAdmin):
    list_filter = (*StatisticsAdmin.list_filter, StatisticsFilter)  # type: ignore[assignment]


@admin.register(Player)
class PlayersWithCircles(PlayersWithGames):
    list_filter = (*PlayersWithGames.list_filter, MemberFilter)  # type: ignore[assignment]
    extra_facts = (*PlayersWithGames.extra_facts, "circles")  # type: ignore[assignment]

    @admin.display(description=_("Circles"))
    def circles(self, player: Player) -> str:
        members = Member.objects.current().filter(player=player).select_related("circle").order_by("circle__name")
        lines = ((link_to(each.circle), f" ({gettext('Leader')})" if each.leader else "") for each in members)
        return format_html_join("", "<div>{}{}</div>", lines) or self.get_empty_value_display()
