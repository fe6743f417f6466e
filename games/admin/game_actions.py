"""The two things that staff can do to a game in play. Both go through the engine."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop, ngettext
from django_stubs_ext import StrPromise

from games import engine
from games.admin.attempts import attempt
from games.models import Game
from games.rules.commands import Abort
from games.selectors.snapshots import GameSnapshot
from vatra_service.admin.base import AT_ONCE


@admin.action(description=_("Apply the deadline"), permissions=["change"])
def apply_deadline(model_admin: "admin.ModelAdmin[Any]", request: HttpRequest, chosen: QuerySet[Game]) -> None:
    games = _at_most(request, chosen & Game.objects.overdue(), _("No chosen game is overdue. Nothing was changed."))
    if count := _change_each(
        model_admin, request, games, engine.catch_up, gettext_noop("Applied the deadline of the game.")
    ):
        done = ngettext("Applied the deadline of %(count)s game.", "Applied the deadline of %(count)s games.", count)
        messages.success(request, done % {"count": count})


@admin.action(description=_("Abort"), permissions=["change"])
def abort(model_admin: "admin.ModelAdmin[Any]", request: HttpRequest, chosen: QuerySet[Game]) -> HttpResponse | None:
    games = _at_most(
        request, chosen & Game.objects.unfinished(), _("No chosen game is unfinished. Nothing was changed.")
    )
    if games and "confirmed" not in request.POST:
        context = {"title": _("Abort for good?"), "opts": model_admin.opts, "games": games}
        return TemplateResponse(
            request, "admin/games/game/abort.html", model_admin.admin_site.each_context(request) | context
        )
    logged = gettext_noop("Aborted the game.")
    if count := _change_each(model_admin, request, games, lambda table: engine.order(table.id, Abort()), logged):
        done = ngettext("Aborted %(count)s game.", "Aborted %(count)s games.", count)
        messages.success(request, done % {"count": count})
    return None


def _at_most(request: HttpRequest, eligible: QuerySet[Game], if_none: StrPromise) -> list[Game]:
    games = list(eligible[: AT_ONCE + 1])
    if not games:
        messages.warning(request, if_none)
    elif len(games) > AT_ONCE:
        too_many = _("Only the first %(most)s games are taken at once. Repeat this for the rest.")
        messages.warning(request, too_many % {"most": AT_ONCE})
    return games[:AT_ONCE]


def _change_each(
    model_admin: "admin.ModelAdmin[Any]",
    request: HttpRequest,
    games: Sequence[Game],
    change: Callable[[GameSnapshot], GameSnapshot],
    logged: str,
) -> int:
    changed = 0
    for game in games:
        if obstacle := attempt(game.pk, change, partial(model_admin.log_change, request, game, logged)):
            messages.error(request, f"{game}: {obstacle}")
        else:
            changed += 1
    return changed
