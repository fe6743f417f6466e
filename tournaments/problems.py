from django.utils.translation import gettext_lazy as _

from tournaments.models import Tournament
from vatra_service.api.problems import ProblemType

NOT_ORGANISER = ProblemType(403, "not_organiser", "Not the organiser")
NOT_ENTERED = ProblemType(403, "not_entered", "Not entered")
ROUND_IN_PLAY = ProblemType(409, "round_in_play", "Round in play")
TERMS_CHANGED = ProblemType(409, "terms_changed", "Terms changed")
TOO_FEW_PLAYERS = ProblemType(409, "too_few_players", "Too few players")
TOO_MANY_TOURNAMENTS = ProblemType(409, "too_many_tournaments", "Too many tournaments")
TOURNAMENT_FULL = ProblemType(409, "tournament_full", "Tournament full")
WRONG_PHASE = ProblemType(409, "wrong_phase", "Wrong phase")


def require_unfinished(tournament: Tournament) -> None:
    if tournament.is_finished:
        raise WRONG_PHASE(_("This tournament is over."), {"phase": tournament.phase})
