"""A player's totals, their record against each opponent, and the leaderboard."""

from functools import partial

from django.http.response import HttpResponseBase
from rest_framework.request import Request
from rest_framework.response import Response

from games.models import Rating
from games.stats import histories
from games.stats.figures import OpponentRecord, Stats, opponent_records, stats_of
from games.stats.rivalries import Rivalries
from players.api.authentication import reader_of
from players.api.inputs import TableSearch
from players.api.permissions import CanReadClubLists
from players.api.shapes import PlayerView, player_view
from players.api.views import player_named
from players.models import Player
from vatra_service.api import schema
from vatra_service.api.handoff import Work
from vatra_service.api.inputs import BooleanField, Query
from vatra_service.api.paging import PageQuery, in_batches, page, page_of
from vatra_service.api.problems import NOT_ALLOWED, NOT_FOUND
from vatra_service.api.shapes import Shape
from vatra_service.api.spreadsheets import Rows, TableFormat, csv_response
from vatra_service.api.views import ApiView

_BEST_FIRST = ("-value", "-player_id")
_CSV_COLUMNS = {
    "rank": "Equal ratings share one",
    "username": "The player's username",
    "display_name": "The player's display name",
    "rating": "Rounded to a whole number",
    "games": "How many rated games they played",
}

documented = partial(schema.documented, tag="Histories")


class StatsFilter(Query):
    bots = BooleanField(default=True, help_text="`false` leaves out games with bots or programs.")


class Standing(Shape, frozen=True):
    """`games` counts rated games. Equal ratings share a rank."""

    rank: int
    player: PlayerView
    rating: int
    games: int


class PlayerStats(ApiView):
    reading = Work.SLOW

    @documented(
        "get_player_stats", "Read a player's statistics", answer=Stats, parameters=[StatsFilter], refusals=[NOT_FOUND]
    )
    def get(self, request: Request, username: str) -> Response:
        return Response(stats_of(player_named(request, username), with_bots=self.query(StatsFilter)["bots"]))


class Opponents(ApiView):
    reading = Work.SLOW

    @documented(
        "list_player_opponents",
        "List a player's record against each opponent",
        answer=page_of(OpponentRecord),
        parameters=[PageQuery],
        refusals=[NOT_FOUND],
    )
    def get(self, request: Request, username: str) -> Response:
        """The newest opponent first. Private games count only if you are one of the two. Bots have no records."""
        rivalries = Rivalries(player_named(request, username), reader_of(request))
        newest_first = ("-met", "-opponent_id")
        return Response(
            page(self, rivalries.rows(), newest_first, lambda rows: opponent_records(rivalries.as_shown(rows)))
        )


class Leaderboard(ApiView):
    permission_classes = (CanReadClubLists,)
    reading = Work.SLOW

    @documented(
        "get_leaderboard",
        "List the rated players",
        answer=page_of(Standing),
        csv_columns=_CSV_COLUMNS,
        parameters=[TableFormat, TableSearch, PageQuery],
        refusals=[NOT_ALLOWED],
    )
    def get(self, request: Request) -> HttpResponseBase:
        """Best first, without suspended and erased players. A game is rated if it had no bots, programs or guests at
        its first deal, unless its option `rated` was false or staff struck it.

        A private account that you may not see has no row, and its rank is skipped.
        """
        wanted, shown = self.query(TableFormat), histories.ranked().exclude(reader_of(request).hidden("player__"))
        if search := self.query(TableSearch).get("search"):
            shown = shown.filter(player__in=Player.objects.matching(search))
        if wanted.get("format") != "csv":
            return Response(page(self, shown, _BEST_FIRST, _standings))
        batches = map(_csv_rows, in_batches(shown, _BEST_FIRST, size=1000))
        return csv_response("vatra-ratings.csv", _CSV_COLUMNS, batches, wanted["separator"])


def _csv_rows(ratings: list[Rating]) -> Rows:
    return [
        (each.rank, each.player.username, each.player.display_name, each.rating, each.games)
        for each in _standings(ratings)
    ]


def _standings(ratings: list[Rating]) -> list[Standing]:
    return [
        Standing(rank, player_view(each.player), round(each.value), each.games)
        for rank, each in zip(histories.ranks_of(ratings), ratings, strict=True)
    ]
