"""A tournament's finished games and their punishments."""

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from django.utils.translation import gettext_lazy as _
from rest_framework.request import Request

from circles.models import Member
from games.api import table_records
from games.models import Finish
from players.api.authentication import caller
from tournaments.api.base import TournamentRoute, documented
from tournaments.problems import NOT_ORGANISER
from vatra_service.api.handoff import Work
from vatra_service.api.paging import PageQuery

_FILTERS = [table_records.RecordFilter, PageQuery]


class _Records(TournamentRoute):
    reading = Work.SLOW

    def finishes(self) -> QuerySet[Finish]:
        reader, tournament = caller(self.request), self.seen()
        leads = Member.objects.filter(circle=tournament.circle_id, player=reader, leader=True)
        if reader.pk != tournament.organiser_id and not leads.exists():
            raise NOT_ORGANISER(_("Only the organiser and the leaders of the tournament's circle can read that."))
        return Finish.objects.filter(game__in=tournament.tables.values("game"))


class Games(_Records):
    @documented(
        "list_tournament_games",
        "List a tournament's games",
        NOT_ORGANISER,
        parameters=_FILTERS,
        **table_records.AS_GAMES,
    )
    def get(self, request: Request, tournament_id: str) -> HttpResponseBase:
        """The finished ones, newest first. For the organiser and the leaders of its circle."""
        return table_records.games(self, self.finishes(), "tournament")


class Punishments(_Records):
    @documented(
        "list_tournament_punishments",
        "List a tournament's punishments",
        NOT_ORGANISER,
        parameters=_FILTERS,
        **table_records.AS_PUNISHMENTS,
    )
    def get(self, request: Request, tournament_id: str) -> HttpResponseBase:
        """Newest first. For the organiser and the leaders of its circle."""
        return table_records.punishments(self, self.finishes(), "tournament")
