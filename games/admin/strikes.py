"""Finding the games that a few accounts played among themselves, and striking them from ratings and seasons."""

import re
from collections import Counter
from typing import Any, ClassVar
from uuid import UUID

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.models import CHANGE, LogEntry
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop, ngettext

from games.admin.filters import TypedFilter
from games.models import Finish, Game, Seat, Strike
from games.models.choices import among
from games.rules.state import OVER
from games.stats import striking
from players.admin.display import player_link
from players.models import Player
from vatra_service.admin.base import AT_ONCE
from vatra_service.admin.filters import ChoiceFilter
from vatra_service.api.handoff import Work
from vatra_service.common import text
from vatra_service.server import pools

MOST_GAMES = 5000  # in one action
_MOST_WAITED_FOR = 5000  # rated games on the server. More take too long to rate again within a request
_MOST_ACCOUNTS = 50  # that the filter takes, and that the question lists

IS_STRUCK = Exists(Strike.objects.in_force().filter(game=OuterRef("pk")))


class StruckFilter(ChoiceFilter):
    title, parameter_name = _("strike"), "struck"
    options = {"yes": (_("Struck"), Q(pk__in=Strike.objects.in_force().values("game")))}


class AmongFilter(TypedFilter):
    """`?among=ana, ben`: the games in which no other account had a seat. Guests, programs and bots are overlooked."""

    title = _("accounts")
    labels: ClassVar = {"among": _("Only among these usernames")}

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (usernames := re.findall(r"[^\s,;@]+", text.clean(self.typed["among"]))):
            return queryset
        if len(usernames) > _MOST_ACCOUNTS:
            messages.error(request, _("Give at most %(most)s usernames.") % {"most": _MOST_ACCOUNTS})
            return queryset.none()
        players = {name: Player.objects.named(name).first() for name in usernames}
        if unknown := [name for name, player in players.items() if player is None]:
            messages.error(request, _("Nobody has the username “%(name)s”.") % {"name": unknown[0]})
            return queryset.none()
        theirs = Q(player__in=players.values())
        others = Seat.objects.filter(~theirs, game=OuterRef("pk"), player__guest=False, player__automated=False)
        return queryset.filter(~Exists(others), pk__in=Seat.objects.filter(theirs).values("game"))


@admin.action(description=_("Strike from ratings and seasons"), permissions=["change"])
def strike(model_admin: "admin.ModelAdmin[Any]", request: HttpRequest, chosen: QuerySet[Game]) -> HttpResponse | None:
    games = chosen.filter(among("phase", OVER), ~IS_STRUCK)
    return _ask_or_mark(model_admin, request, games, struck=True)


@admin.action(description=_("Count in ratings and seasons again"), permissions=["change"])
def lift_strike(
    model_admin: "admin.ModelAdmin[Any]", request: HttpRequest, chosen: QuerySet[Game]
) -> HttpResponse | None:
    return _ask_or_mark(model_admin, request, chosen.filter(IS_STRUCK), struck=False)


def _ask_or_mark(
    model_admin: "admin.ModelAdmin[Any]", request: HttpRequest, games: QuerySet[Game], struck: bool
) -> HttpResponse | None:
    game_ids = list(games.values_list("pk", flat=True)[: MOST_GAMES + 1])
    if len(game_ids) > MOST_GAMES:
        too_many = _("Choose at most %(most)s games at once. Nothing was changed.")
        messages.error(request, too_many % {"most": MOST_GAMES})
    elif not game_ids:
        struck_already = _("Each chosen game is unfinished, or is struck already.")
        messages.warning(request, struck_already if struck else _("No chosen game is struck."))
    elif "confirmed" not in request.POST:
        return _question(model_admin, request, game_ids, struck)
    else:
        count = _mark(request, game_ids, struck)
        if struck:
            done = ngettext("Struck %(count)s game.", "Struck %(count)s games.", count)
        else:
            done = ngettext("%(count)s game counts again.", "%(count)s games count again.", count)
        messages.success(request, done % {"count": count})
        _rate_again(request)
    return None


def _question(
    model_admin: "admin.ModelAdmin[Any]", request: HttpRequest, game_ids: list[UUID], struck: bool
) -> HttpResponse:
    seats = Seat.objects.filter(game__in=game_ids, player__guest=False)
    played = Counter(dict(seats.values_list("player").annotate(Count("pk"))))
    most = played.most_common(_MOST_ACCOUNTS)
    players = Player.objects.in_bulk([player_id for player_id, _games in most])
    context = {
        "title": _("Strike from ratings and seasons?") if struck else _("Count in ratings and seasons again?"),
        "opts": model_admin.opts,
        "struck": struck,
        "count": len(game_ids),
        "players": [(player_link(players[player_id]), games) for player_id, games in most],
        "others": len(played) - len(most),
        # The choice is sent again as it was made, since a form cannot hold thousands of ids.
        "ticked": request.POST.getlist(ACTION_CHECKBOX_NAME),
        "select_across": request.POST.get("select_across", "0"),
    }
    return TemplateResponse(
        request, "admin/games/game/strike.html", model_admin.admin_site.each_context(request) | context
    )


def _mark(request: HttpRequest, game_ids: list[UUID], struck: bool) -> int:
    logged = (
        gettext_noop("Struck the game from ratings and seasons.")
        if struck
        else gettext_noop("Let the game count in ratings and seasons again.")
    )

    def record(changed: set[UUID]) -> None:
        assert request.user.pk
        LogEntry.objects.log_actions(request.user.pk, Game.objects.filter(pk__in=changed).only("pk"), CHANGE, logged)

    batches = (game_ids[start : start + AT_ONCE] for start in range(0, len(game_ids), AT_ONCE))
    return sum(striking.mark(batch, struck, record) for batch in batches)


def _rate_again(request: HttpRequest) -> None:
    if Finish.objects.filter(rated=True)[_MOST_WAITED_FOR:].exists():
        pools.slow.run_later(Work.SLOW, striking.finish_pending)
        messages.info(request, _("Ratings and seasons will show it within a few minutes."))
    else:
        striking.finish_pending()
