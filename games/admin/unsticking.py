"""The two things that staff can do to a game in play. Both go through the engine."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.template.response import TemplateResponse

from games import engine
from games.admin.attempts import attempt
from games.models import Game
from games.rules.commands import Abort
from games.selectors.tables import Table

AT_ONCE = 200


@admin.action(description="Apply the deadline", permissions=["change"])
def apply_deadline(model_admin: "admin.ModelAdmin[Any]", request: HttpRequest, chosen: QuerySet[Game]) -> None:
    if games := _at_most(request, chosen & Game.objects.overdue(), "overdue"):
        _change_each(model_admin, request, games, engine.catch_up, "Applied the deadline of")


@admin.action(description="Abort", permissions=["change"])
def abort(model_admin: "admin.ModelAdmin[Any]", request: HttpRequest, chosen: QuerySet[Game]) -> HttpResponse | None:
    games = _at_most(request, chosen & Game.objects.unfinished(), "unfinished")
    if games and "confirmed" not in request.POST:
        context = {"title": "Abort for good?", "opts": model_admin.opts, "games": games}
        return TemplateResponse(
            request, "admin/games/game/abort.html", model_admin.admin_site.each_context(request) | context
        )
    _change_each(model_admin, request, games, lambda table: engine.order(table.id, Abort()), "Aborted")
    return None


def _at_most(request: HttpRequest, eligible: QuerySet[Game], kind: str) -> list[Game]:
    games = list(eligible[: AT_ONCE + 1])
    if not games:
        messages.warning(request, f"No chosen game is {kind}. Nothing was changed.")
    elif len(games) > AT_ONCE:
        messages.warning(request, f"Only the first {AT_ONCE} games are taken at once. Repeat this for the rest.")
    return games[:AT_ONCE]


def _change_each(
    model_admin: "admin.ModelAdmin[Any]",
    request: HttpRequest,
    games: Sequence[Game],
    change: Callable[[Table], Table],
    did: str,
) -> None:
    changed = 0
    for game in games:
        if obstacle := attempt(game.pk, change, partial(model_admin.log_change, request, game, f"{did} the game.")):
            messages.error(request, f"{game}: {obstacle}")
        else:
            changed += 1
    if changed:
        messages.success(request, f"{did} {changed} game{pluralize(changed)}.")
