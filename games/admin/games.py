"""The list of games and the page of one. Changes are in `game_actions`, `strikes` and `table_names`."""

from typing import Any
from uuid import UUID

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Prefetch, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from games.admin import disputes, game_actions, game_search, strikes, table_names
from games.admin.display import name_of
from games.admin.exporting import LogsExports
from games.models import Game, Seat
from games.stats import game_export


@admin.register(Game)
class GameAdmin(LogsExports):
    export_title = _("Export of games")
    list_display = ("game", "code", "table_name", "status", "players", "created_at", "deadline")
    list_filter = (*game_search.FILTERS, strikes.AmongFilter, strikes.StruckFilter)
    ordering = ("-created_at", "-id")
    sortable_by = ("created_at",)
    search_fields = ("code",)
    search_help_text = _("A code, an id or its first 8 characters, a player's name, or part of a table's name.")
    actions = (game_actions.apply_deadline, game_actions.abort, strikes.strike, strikes.lift_strike)

    class Media:
        css = {"all": ["admin/games/game.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        seats = Prefetch("seats", Seat.objects.select_related("player").order_by("number"))
        return Game.objects.defer("state", "wakes", "due_at").annotate(struck=strikes.IS_STRUCK).prefetch_related(seats)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Game], search_term: str
    ) -> tuple[QuerySet[Game], bool]:
        return game_search.matching(queryset, search_term), False

    @admin.display(description=_("Game"))
    def game(self, game: Game) -> str:
        return str(game.id)[:8]

    @admin.display(description=_("Name"))
    def table_name(self, game: Game) -> str:
        return format_html("<bdi>{}</bdi>", game.name)

    @admin.display(description=_("Phase"))
    def status(self, game: Any) -> str:
        return gettext("Struck") if game.struck else str(game.get_phase_display())

    @admin.display(description=_("Players"))
    def players(self, game: Game) -> str:
        return ", ".join(name_of(seat) for seat in game.seats.all())

    def get_urls(self) -> list[URLPattern]:
        return [
            path("export/", self.admin_site.admin_view(self.export_view), name="games_game_export"),
            path("<uuid:game_id>/name/", self.admin_site.admin_view(self.name_view), name="games_game_name"),
            *super().get_urls(),
        ]

    def export_view(self, request: HttpRequest) -> Any:
        """For whoever may open a game's page, which shows the same hands and punishment."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        self.log_export(request, gettext_noop("Exported as NDJSON."))
        return game_export.as_download(game_export.finished())

    def name_view(self, request: HttpRequest, game_id: UUID) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        return table_names.replace_name(self, request, get_object_or_404(Game.objects.exclude(name=""), pk=game_id))

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Games")} | (extra_context or {}))

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        """Has no form of fields, so there is nothing to edit by hand."""
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        game = self.get_object(request, object_id)
        if game is None:
            raise Http404
        if request.method == "POST":
            return self._act_on(request, game)
        context = self.admin_site.each_context(request) | {
            "title": str(game),
            "opts": self.opts,
            "game": game,
            "overdue": Game.objects.overdue().filter(pk=game.pk).exists(),
            "may_change": self.has_change_permission(request),
            "evidence": disputes.evidence(game),
        }
        return TemplateResponse(request, "admin/games/game/dispute.html", context)

    def _act_on(self, request: HttpRequest, game: Game) -> HttpResponse:
        offered = self.get_actions(request).get(request.POST.get("action", ""))
        if offered is None:
            raise PermissionDenied
        action, _name, _label = offered
        question = action(self, request, self.get_queryset(request).filter(pk=game.pk))
        return question if isinstance(question, HttpResponse) else redirect(request.get_full_path())
