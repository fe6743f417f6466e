from django.http.response import HttpResponseBase
from rest_framework.request import Request

from games.api import points_tables
from players.api.inputs import TableSearch
from tournaments import standings
from tournaments.api import base
from vatra_service.api.paging import PageQuery
from vatra_service.api.spreadsheets import TableFormat


class TournamentStandings(base.TournamentRoute):
    @base.documented(
        "get_tournament_standings",
        "Read a tournament's points",
        parameters=[TableFormat, TableSearch, PageQuery],
        **points_tables.AS_STANDINGS,
    )
    def get(self, request: Request, tournament_id: str) -> HttpResponseBase:
        """Every entrant who is not suspended, also guests and those who have left.

        A table that was aborted counts as a game for 1 point, unless no table of its round started.
        """
        return points_tables.answer(self, standings.of_tournament(self.seen()), "tournament")
