"""How staff find games. Every way goes by public columns alone."""

import re
import uuid
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from games.admin.filters import ChoiceFilter, PlayerFilter
from games.models import Game, Seat
from games.models.choices import among, choices
from games.rules.state import UNFINISHED, Phase
from games.selectors.codes import read_code
from players.models import Player
from vatra_service.common import text


class PhaseFilter(ChoiceFilter):
    title, parameter_name = _("phase"), "phase"
    options = {phase: (label, Q(phase=phase)) for phase, label in choices(Phase)}


class OverdueFilter(ChoiceFilter):
    title, parameter_name = _("deadline"), "overdue"
    options = {"yes": (_("Overdue"), Q())}

    def narrow(self, rows: QuerySet[Game], value: str) -> QuerySet[Game]:
        return rows & Game.objects.overdue()  # depends on the time, so it cannot be a fixed condition


class LiveFilter(ChoiceFilter):
    title, parameter_name = _("activity"), "live"
    options = {"yes": (_("Live"), among("phase", UNFINISHED))}


FILTERS = (OverdueFilter, LiveFilter, PhaseFilter, PlayerFilter)


def matching(games: QuerySet[Game], typed: str) -> QuerySet[Game]:
    if not typed.strip():
        return games
    term = text.clean(typed)
    named = Game.objects.filter(Q(code=read_code(term) or "") | _id_starts_with(term)).values("pk")
    # A union lets each half use its index, where an OR would read every game.
    return games.filter(pk__in=named.union(_ids_of_games_with(term)))


def _ids_of_games_with(username: str) -> QuerySet[Seat, Any]:
    return Seat.objects.filter(player__in=Player.objects.named(username)).values("game_id")


def _id_starts_with(term: str) -> Q:
    as_shown = (_("Game %(id)s") % {"id": ""}).lower()
    digits = term.lower().removeprefix("game ").removeprefix(as_shown).replace("-", "")
    if not re.fullmatch("[0-9a-f]{8,32}", digits):
        return Q()
    return Q(pk__range=(uuid.UUID(digits.ljust(32, "0")), uuid.UUID(digits.ljust(32, "f"))))
