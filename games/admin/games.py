"""The list of games and the page of one. Both only read. What staff can do to a game is in `game_actions`."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Prefetch, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from games.admin import disputes, game_actions, game_search
from games.admin.display import name_of
from games.models import Game, Seat
from vatra_service.admin.base import LongListAdmin


@admin.register(Game)
class GameAdmin(LongListAdmin):
    list_display = ("game", "code", "phase", "players", "created_at", "deadline")
    list_filter = game_search.FILTERS
    ordering = ("-created_at", "-id")
    sortable_by = ("created_at",)
    search_fields = ("code",)
    search_help_text = _("A code, an id or its first 8 characters, or a player's name.")
    actions = (game_actions.apply_deadline, game_actions.abort)

    class Media:
        css = {"all": ["admin/games/game.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        seats = Prefetch("seats", Seat.objects.select_related("player").order_by("number"))
        return Game.objects.defer("state", "wakes", "due_at").prefetch_related(seats)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Game], search_term: str
    ) -> tuple[QuerySet[Game], bool]:
        return game_search.matching(queryset, search_term), False

    @admin.display(description=_("Game"))
    def game(self, game: Game) -> str:
        return str(game.id)[:8]

    @admin.display(description=_("Players"))
    def players(self, game: Game) -> str:
        return ", ".join(name_of(seat) for seat in game.seats.all())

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
