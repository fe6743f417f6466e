"""Whose tournaments are whose, and who would be seated."""

from typing import Any

from django.db.models import CharField, Exists, OuterRef, Q, QuerySet, UUIDField
from django.utils.translation import gettext_lazy as _

from circles.models import Member, MemberStatus
from circles.selectors import circles_of
from games.rules.options import MAX_PLAYERS
from players.models import AccessPolicy
from tournaments import standings
from tournaments.models import Entrant, Tournament, still_in
from vatra_service.api.problems import NOT_FOUND, Problem
from vatra_service.common import spelled_codes
from vatra_service.db.compiled import CompiledQuery, Parameter

CODE_LENGTH = 7  # a game's has eight, so one box can take either


_with_code = CompiledQuery(lambda: Tournament.objects.filter(code=Parameter(CharField())))
_if_visible = CompiledQuery(lambda: visible_to(Parameter(UUIDField(), 1)).filter(pk=Parameter(UUIDField())))


def with_code(code: str | None) -> Tournament | None:
    return next(iter(_with_code.instances(code)), None)


def if_visible(tournament_id: str, player_id: str) -> Tournament | None:
    return next(iter(_if_visible.instances(tournament_id, player_id)), None)


def tournaments_of(player_id: Any) -> QuerySet[Tournament]:
    """Those that the player organises or has entered."""
    entered = Entrant.objects.filter(player__pk=player_id).values("tournament")
    return Tournament.objects.filter(Q(organiser=player_id) | Q(pk__in=entered))


def visible_to(player_id: Any) -> QuerySet[Tournament]:
    """Also those of the player's circles, but none of a circle that has banned them."""
    found = tournaments_of(player_id) | Tournament.objects.filter(circle__in=circles_of(player_id))
    return found.filter(~Exists(_bans().filter(circle=OuterRef("circle"), player__pk=player_id)))


def is_shut_out(tournament: Tournament, player_id: str | None) -> bool:
    """Whether its circle has banned the player, who then gets no further with the code."""
    if tournament.circle_id is None or player_id is None:
        return False
    return _bans().filter(circle=tournament.circle_id, player__pk=player_id).exists()


def _bans() -> QuerySet[Member]:
    return Member.objects.filter(status=MemberStatus.BANNED)


def ready(tournament: Tournament) -> QuerySet[Entrant]:
    """Whom a round would seat."""
    entrants = tournament.entrants.filter(still_in(), agreed_to=tournament.revision).order_by("pk")
    return entrants.filter(player__guest=False) if AccessPolicy.current().members_only else entrants


def finalists(tournament: Tournament) -> list[Entrant]:
    """The best who are ready, and whoever is level on points with the last of them, for as long as there are seats."""
    entrants = {entrant.player_id: entrant for entrant in ready(tournament)}
    scores = [each.score for each in standings.of_tournament(tournament).ranked if each.score.player_id in entrants]
    least = min((score.points for score in scores[: tournament.table_size]), default=0)
    return [entrants[score.player_id] for score in scores[:MAX_PLAYERS] if score.points >= least]


def read_code(text: str) -> str | None:
    """The code in what someone typed or pasted, which may be a whole join link."""
    return spelled_codes.in_link(text, CODE_LENGTH)


def no_such_tournament() -> Problem:
    return NOT_FOUND(_("There is no such tournament, or you have not entered it. With its code, add ?code=."))
