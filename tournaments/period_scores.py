"""What a period counts: rated games, and what a tournament or a circle awarded at any other table."""

from collections.abc import Collection, Iterable
from itertools import chain, starmap
from typing import Any, cast
from uuid import UUID

from django.db.models import DateTimeField, Exists, OuterRef, Q, QuerySet

from circles import models as circles
from games.models import Appearance, Finish, Game, Seat, Strike
from games.rules.state import Phase
from games.selectors.access import shows_someone_hidden
from games.stats import histories
from games.stats.points import Score
from games.stats.points_tables import sums_by_player
from players.models import Player
from players.privacy import Reader
from tournaments.models import Place, RoundTable, awarded_places
from tournaments.periods import Span
from vatra_service.db.compiled import Among, CompiledQuery, Parameter

# A rated game is counted by its appearances, which have no rating while it is struck.
_RATED = Exists(Finish.objects.filter(game=OuterRef("game"), rated=True))
_STRUCK = Exists(Strike.objects.in_force().filter(game=OuterRef("game")))
_ABORTED = Exists(Game.objects.filter(pk=OuterRef("game"), phase=Phase.ABORTED))


def of_everyone(span: Span) -> list[Score]:
    # Player by player, the lines come from one index and need no sorting.
    lines = _rated(span).filter(player__in=Player.objects.filter(_account_holder()))
    return _sum(sums_by_player(lines, "player_id"), _at_tables(_tables(span)), _in_circles(_circle_scores(span)))


def of_players(span: Span, ids: Collection[UUID]) -> list[Score]:
    """The queries also meet others at these players' tables, whose sums would be incomplete."""
    found = (query(ids, *span) for query in _of_players) if ids else ()
    return [score for score in _sum(*found) if score.player_id in ids]


def as_known_to(span: Span, reader: Reader) -> list[Score]:
    """Of the games that the reader sat in, or that are public to them."""
    sat_in = Seat.objects.filter(player__pk=reader.player_id) if reader.player_id else Seat.objects.none()
    known = Q(game__in=sat_in.values("game")) | Q(game__visibility="public") & ~shows_someone_hidden(reader, "game")
    return _sum(
        sums_by_player(_rated(span).filter(_account_holder("player__"), histories.open_to(reader)), "player_id"),
        _at_tables(_tables(span).filter(known)),
        _in_circles(_circle_scores(span).filter(known)),
    )


def affected_by(game_ids: Collection[UUID]) -> set[UUID]:
    """Whose scores these games can change. A table's start also gives points at those that were called off before."""
    return {player_id for query in (_seated, _called_off) if game_ids for (player_id,) in query(game_ids)}


def _sum(*parts: Iterable[Any]) -> list[Score]:
    scores: dict[UUID, Score] = {}
    for score in starmap(Score, chain(*parts)):
        scores[score.player_id] = score.plus(earlier) if (earlier := scores.get(score.player_id)) else score
    return list(scores.values())


def _rated(span: Span) -> QuerySet[Appearance]:
    return Appearance.objects.filter(span.holds("finished_at"), rating__isnull=False)


def _tables(span: Span) -> QuerySet[RoundTable]:
    return RoundTable.objects.filter(span.holds("scored_at"), ~_RATED, ~_STRUCK)


def _circle_scores(span: Span) -> QuerySet[circles.Score]:
    return circles.Score.objects.filter(span.holds("played_at"), ~_RATED, ~_STRUCK, in_seasons=True)


def _at_tables(tables: QuerySet[RoundTable]) -> QuerySet[Any]:
    return sums_by_player(awarded_places(tables).filter(_counts("table", "entrant__player")), "entrant__player_id")


def _in_circles(scores: QuerySet[circles.Score]) -> QuerySet[Any]:
    return sums_by_player(circles.Place.objects.filter(_counts("score__game", "player"), score__in=scores), "player_id")


def _counts(game: str, player: str) -> Q:
    """An adopted guest's places do not, or a member could play as a guest and sign in only on a good night."""
    adopted = Exists(Seat.objects.filter(game=OuterRef(game), player=OuterRef(player), adopted=True))
    return _account_holder(f"{player}__") & Q(~adopted)


def _account_holder(path: str = "") -> Q:
    """Like the leaderboard, a period leaves out guests, programs, the suspended and the erased."""
    wanted = {"guest": False, "automated": False, "erased_at": None, "suspended_at": None}
    return Q(**{f"{path}{field}": value for field, value in wanted.items()})


# These run after every game, and would take five times longer to build than to run.
_ANY_SPAN = Span(*cast(Any, (Parameter(DateTimeField(), 1), Parameter(DateTimeField(), 2))))
_of_players = (
    CompiledQuery(
        lambda: sums_by_player(_rated(_ANY_SPAN).filter(Among("player"), _account_holder("player__")), "player_id")
    ),
    CompiledQuery(
        lambda: _at_tables(
            _tables(_ANY_SPAN).filter(pk__in=Place.objects.filter(Among("entrant__player")).values("table"))
        )
    ),
    CompiledQuery(
        lambda: _in_circles(
            _circle_scores(_ANY_SPAN).filter(pk__in=circles.Place.objects.filter(Among("player")).values("score"))
        )
    ),
)
_seated = CompiledQuery(lambda: Seat.objects.filter(Among("game"), player__isnull=False).values_list("player"))
_called_off = CompiledQuery(
    lambda: Place.objects.filter(
        table__in=RoundTable.objects.filter(
            _ABORTED, tournament__in=RoundTable.objects.filter(Among("pk")).values("tournament")
        )
    ).values_list("entrant__player")
)
