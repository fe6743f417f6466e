from django.http.response import HttpResponseBase
from rest_framework.request import Request
from rest_framework.response import Response

from games.api import points_tables
from games.stats.points_tables import PointsStanding
from players.api.inputs import TableSearch
from players.models import Player
from tournaments import standings
from tournaments.api import base, inputs
from vatra_service.api.paging import PageQuery, page_of_sorted
from vatra_service.api.spreadsheets import TableFormat, csv_response

_CSV_HEADER = (*points_tables.CSV_HEADER, "decided_by_final")


class TournamentStandings(base.TournamentRoute):
    @base.documented(
        "get_tournament_standings",
        "Read a tournament's points",
        parameters=[TableFormat, TableSearch, PageQuery, inputs.StandingsSize],
        **points_tables.AS_STANDINGS,
    )
    def get(self, request: Request, tournament_id: str) -> HttpResponseBase:
        """Every entrant who is not suspended, also guests and those who have left.

        A table that was aborted counts as a game for 1 point, unless no table of its round started.
        """
        table, wanted = standings.remembered(self.seen()), self.query(TableFormat)
        rows = table.abridged_for(self.context.viewer.player_id) if self.small else table.ranked
        if search := self.query(TableSearch).get("search"):
            found = set(Player.objects.matching(search).values_list("pk", flat=True))
            rows = [each for each in rows if each.score.player_id in found]
        if wanted.get("format") == "csv":
            lines = [_csv_row(each) for each in table.shown(rows)]
            return csv_response("vatra-tournament.csv", _CSV_HEADER, [lines], wanted["separator"])
        if self.small:
            return Response({"results": table.shown(rows), "next": None})
        return Response(page_of_sorted(self, rows, table.key, table.shown))


def _csv_row(standing: PointsStanding) -> list[object]:
    of_the_player = ("username", "display_name")
    return [getattr(standing.player if column in of_the_player else standing, column) for column in _CSV_HEADER]
