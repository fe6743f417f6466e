"""How staff find games. Every search uses only public columns, so none can reveal a card."""

from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from games.admin.filters import PlayerFilter, ids_starting_with, players_called
from games.models import Game, PunishmentPlan, Seat
from games.models.choices import among, choices
from games.models.game import MAX_NAME
from games.rules.state import UNFINISHED, Phase
from games.selectors.codes import read_code
from vatra_service.admin.filters import ChoiceFilter
from vatra_service.common import text
from vatra_service.db import searching

_HOST_WRITTEN = "(host)"  # which no slug can be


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


class PlanFilter(ChoiceFilter):
    title, parameter_name = _("plan"), "plan"

    def __init__(self, *args: Any) -> None:
        plans = {plan.slug: (str(plan), Q(terms__plan=plan.slug)) for plan in PunishmentPlan.objects.order_by("name")}
        self.options = plans | {_HOST_WRITTEN: (_("Host-written"), Q(terms__plan=None))}
        super().__init__(*args)


FILTERS = (OverdueFilter, LiveFilter, PhaseFilter, PlanFilter, PlayerFilter)


def matching(games: QuerySet[Game], typed: str) -> QuerySet[Game]:
    if not typed.strip():
        return games
    term = text.clean(typed)
    if not term:
        return games.none()
    ids = ids_starting_with(term)
    coded = Game.objects.filter(Q(code=read_code(term) or "") | (Q(pk__range=ids) if ids else Q())).values("pk")
    played = Seat.objects.filter(player__in=players_called(term)).values("game_id")
    # `name__gt` skips the tables without a name in the index.
    called = Game.objects.filter(searching.containing(term[:MAX_NAME], "name"), name__gt="").values("pk")
    # A union lets each part use its index, where an OR would read every game.
    return games.filter(pk__in=coded.union(played, called))
