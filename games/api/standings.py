"""A player's totals, their record against each opponent, and the leaderboard."""

from functools import partial

from django.http.response import HttpResponseBase
from rest_framework.request import Request
from rest_framework.response import Response

from games.models import Rating, Rivalry, Statistics
from games.rules.shown import Tally
from games.stats import histories
from games.stats.rivalries import Rivalries
from players.api.authentication import reader_of
from players.api.permissions import CanReadClubLists
from players.api.shapes import PlayerView, player_view
from players.api.views import player_named
from vatra_service.api import schema
from vatra_service.api.handoff import Work
from vatra_service.api.inputs import BooleanField, Query
from vatra_service.api.paging import PageQuery, in_batches, page, page_of
from vatra_service.api.problems import NOT_ALLOWED, NOT_FOUND
from vatra_service.api.shapes import Shape
from vatra_service.api.spreadsheets import Rows, TableFormat, csv_response
from vatra_service.api.views import ApiView

_BEST_FIRST = ("-value", "-player_id")
_CSV_HEADER = ("rank", "username", "display_name", "rating", "games")

documented = partial(schema.documented, tag="Histories")


class StatsFilter(Query):
    bots = BooleanField(default=True, help_text="`false` leaves out games with bots.")


class Stats(Shape, frozen=True):
    """Private games count. The `counted` times decided races, and the `reaction` ones include the connection's lag.

    Times are null without data, and `rank` for someone who is not on the leaderboard.
    """

    games: int
    wins: int
    losses: int
    loss_rate: float | None
    safe_streak: int
    hands: int
    fires: int
    passes: int
    best_reaction_ms: int | None
    mean_reaction_ms: int | None
    best_counted_ms: int | None
    mean_counted_ms: int | None
    penalties_received: Tally
    rating: int | None
    rank: int | None


class OpponentRecord(Shape, frozen=True):
    """Of their `games` together, the player won `wins` that the opponent lost, and lost `losses` to the opponent."""

    opponent: PlayerView
    games: int
    wins: int
    losses: int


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
        player = player_named(request, username)
        totals = player.statistics.filter(with_bots=self.query(StatsFilter)["bots"]).first() or Statistics()
        rating = Rating.objects.filter(player=player).first()
        return Response(
            Stats(
                games=totals.games,
                wins=totals.wins,
                losses=totals.losses,
                loss_rate=totals.loss_rate,
                safe_streak=totals.safe_streak,
                hands=totals.hands,
                fires=totals.fires,
                passes=totals.passes,
                best_reaction_ms=totals.best_reaction_ms,
                mean_reaction_ms=totals.mean_reaction_ms,
                best_counted_ms=totals.best_counted_ms,
                mean_counted_ms=totals.mean_counted_ms,
                penalties_received=Tally(**totals.penalties_received),
                rating=round(rating.value) if rating else None,
                rank=histories.ranks_of([rating])[0] if rating and player.is_active else None,
            )
        )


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
        """The newest opponent first. Private games count only if you are one of the two."""
        rivalries = Rivalries(player_named(request, username), reader_of(request))
        newest_first = ("-met", "-opponent_id")
        return Response(
            page(self, rivalries.rows(), newest_first, lambda rows: _opponent_records(rivalries.as_shown(rows)))
        )


class Leaderboard(ApiView):
    permission_classes = (CanReadClubLists,)

    @documented(
        "get_leaderboard",
        "List the rated players",
        answer=page_of(Standing),
        also_as_csv=True,
        parameters=[TableFormat, PageQuery],
        refusals=[NOT_ALLOWED],
    )
    def get(self, request: Request) -> HttpResponseBase:
        """Best first. A game is rated if it had no bots, programs or guests, and its host left it so.

        The rank of a private account that you may not know of is skipped.
        """
        wanted, shown = self.query(TableFormat), histories.ranked().exclude(reader_of(request).hidden("player__"))
        if wanted.get("format") != "csv":
            return Response(page(self, shown, _BEST_FIRST, _standings))
        batches = map(_csv_rows, in_batches(shown, _BEST_FIRST, size=1000))
        return csv_response("vatra-ratings.csv", _CSV_HEADER, batches, wanted["separator"])


def _csv_rows(ratings: list[Rating]) -> Rows:
    return [
        (each.rank, each.player.username, each.player.display_name, each.rating, each.games)
        for each in _standings(ratings)
    ]


def _opponent_records(records: list[Rivalry]) -> list[OpponentRecord]:
    return [OpponentRecord(player_view(each.opponent), each.games, each.wins, each.losses) for each in records]


def _standings(ratings: list[Rating]) -> list[Standing]:
    return [
        Standing(rank, player_view(each.player), round(each.value), each.games)
        for rank, each in zip(histories.ranks_of(ratings), ratings, strict=True)
    ]
