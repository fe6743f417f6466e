from django.http.response import HttpResponseBase
from rest_framework.request import Request

from games.api import points_tables
from players.api.inputs import TableSearch
from tournaments import standings
from tournaments.api import base, inputs
from vatra_service.api.paging import PageQuery
from vatra_service.api.spreadsheets import TableFormat

_CSV_COLUMNS = points_tables.CSV_COLUMNS | {"decided_by_final": "`true` for the winner of the final"}


class TournamentStandings(base.TournamentRoute):
    @base.documented(
        "get_tournament_standings",
        "Read a tournament's points",
        parameters=[TableFormat, TableSearch, PageQuery, inputs.StandingsSize],
        **points_tables.AS_STANDINGS | {"csv_columns": _CSV_COLUMNS},
    )
    def get(self, request: Request, tournament_id: str) -> HttpResponseBase:
        """Every entrant who is not suspended, also guests and those who have left.

        A table that was aborted counts as a game for 1 point, unless no table of its round started.
        """
        table = standings.remembered(self.seen())
        rows = table.abridged_for(self.context.viewer.player_id) if self.small else table.ranked
        return points_tables.answer(
            self, rows, "tournament", key=table.key, show=table.shown, header=_CSV_COLUMNS, paged=not self.small
        )
