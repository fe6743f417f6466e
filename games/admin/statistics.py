"""Players side by side. The figures come from finished games, so nobody edits them."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import F, FloatField, Q, QuerySet
from django.db.models.functions import Cast, Lower, NullIf
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.admin.exporting import Exportable
from games.admin.statistics_export import spreadsheet
from games.models import Statistics
from players.models import Player
from vatra_service.admin.filters import ChoiceFilter


class Scope(ChoiceFilter):
    """Has no "All", which would list each player twice."""

    title, parameter_name = _("games counted"), "bots"
    options = {"yes": (_("With bot games"), Q(with_bots=True)), "no": (_("Without bot games"), Q(with_bots=False))}

    def value(self) -> str:
        return super().value() or "yes"

    def choices(self, changelist: ChangeList) -> Any:
        _all, *scopes = super().choices(changelist)
        return scopes


class Account(ChoiceFilter):
    title, parameter_name = _("account"), "guest"
    options = {"no": (_("Registered"), Q(player__guest=False)), "yes": (_("Guests"), Q(player__guest=True))}


class Rated(ChoiceFilter):
    title, parameter_name = _("rating"), "rated"
    options = {
        "yes": (_("Rated"), Q(player__rating__isnull=False)),
        "no": (_("Unrated"), Q(player__rating__isnull=True)),
    }


class Experience(ChoiceFilter):
    title, parameter_name = _("games played"), "min_games"
    options = {
        str(games): (format_lazy(_("{least} or more"), least=games), Q(games__gte=games)) for games in (1, 5, 20, 100)
    }


class Comparison(ChangeList):
    def get_ordering(self, request: HttpRequest, queryset: QuerySet[Statistics]) -> list[Any]:
        """Players without a figure come last, whichever way its column is sorted."""
        return [
            F(name[1:]).desc(nulls_last=True) if name.startswith("-") else F(name).asc(nulls_last=True)
            for name in map(str, super().get_ordering(request, queryset))
        ]

    def url_for_result(self, result: Any) -> str:
        return reverse("admin:players_player_change", args=[result.player_id])


def _ratio(part: str, whole: str) -> Any:
    return Cast(part, FloatField()) / NullIf(whole, 0, output_field=FloatField())


@admin.register(Statistics)
class StatisticsAdmin(Exportable):
    export_title, spreadsheet = _("Export of statistics"), spreadsheet
    list_display = [
        "username",
        "display_name",
        "rating",
        "games",
        "wins",
        "losses",
        "loss_rate",
        "safe_streak",
        "mean_reaction",
        "best_reaction",
        "implausible",
        "hands",
        "fires",
        "passes",
        "penalties",
    ]
    list_filter = (Scope, Account, Rated, Experience)
    search_fields = ["player__username", "player__display_name"]
    search_help_text = _("Part of a username or a display name.")
    actions = None

    class Media:
        css = {"all": ["admin/games/statistics.css"]}

    def has_change_permission(self, request: HttpRequest, obj: Statistics | None = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Statistics]:
        return Statistics.objects.select_related("player__rating").alias(
            by_username=Lower("player__username"),
            by_display_name=Lower("player__display_name"),
            by_loss_rate=_ratio("losses", "games"),
            by_mean_reaction=_ratio("total_counted_ms", "reactions"),
            by_implausible=_ratio("implausible_reactions", "reactions"),
            by_penalties=F("spades") + F("hearts") + F("diamonds") + F("clubs"),
        )

    def get_ordering(self, request: HttpRequest) -> list[str]:
        return ["-player__rating__value", "-games"]

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return Comparison

    def get_list_display_links(self, request: HttpRequest, list_display: Any) -> Any:
        return ["username"] if request.user.has_perm("players.view_player") else None

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Statistics], search_term: str
    ) -> tuple[QuerySet[Statistics], bool]:
        return queryset.filter(player__in=Player.objects.matching(search_term)) if search_term else queryset, False

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        page = {"title": _("Compare players"), "is_nav_sidebar_enabled": False}  # the columns need its room
        return super().changelist_view(request, page | (extra_context or {}))

    @admin.display(description=_("Player"), ordering="by_username")
    def username(self, totals: Statistics) -> str:
        return str(totals.player)

    @admin.display(description=pgettext_lazy("of a player", "Name"), ordering="by_display_name")
    def display_name(self, totals: Statistics) -> str:
        return totals.player.display_name

    @admin.display(description=_("Rating"), ordering="player__rating__value")
    def rating(self, totals: Statistics) -> int | None:
        return round(totals.player.rating.value) if hasattr(totals.player, "rating") else None

    @admin.display(description=_("Loss rate"), ordering="by_loss_rate")
    def loss_rate(self, totals: Statistics) -> str | None:
        return None if totals.loss_rate is None else f"{totals.loss_rate:.0%}"

    @admin.display(description=_("Mean ms"), ordering="by_mean_reaction")
    def mean_reaction(self, totals: Statistics) -> int | None:
        return totals.mean_counted_ms

    @admin.display(description=_("Best ms"), ordering="best_counted_ms")
    def best_reaction(self, totals: Statistics) -> int | None:
        return totals.best_counted_ms

    @admin.display(description=_("Implausible slams"), ordering="by_implausible")
    def implausible(self, totals: Statistics) -> str | None:
        if not totals.reactions:
            return None
        share = f"{totals.implausible_reactions / totals.reactions:.0%}"
        return _("%(share)s of %(slams)s") % {"share": share, "slams": totals.reactions}

    @admin.display(description=_("Penalties"), ordering="by_penalties")
    def penalties(self, totals: Statistics) -> int:
        return sum(totals.penalties_received.values())
