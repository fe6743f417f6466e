"""What a period counts: rated games, and what a tournament or a circle awarded at any other table."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from circles import models as circles
from games.models import Appearance, Finish, Seat, Strike
from games.rules.state import Phase
from games.selectors.access import shows_someone_hidden
from games.stats import histories
from games.stats.points import Score
from games.stats.points_tables import add_up
from players.models import Player
from players.privacy import Reader
from tournaments.models import Place, RoundTable, awarded_places
from tournaments.periods import Span

# A rated game is counted by its appearances, which have no rating while it is struck.
_RATED = Exists(Finish.objects.filter(game=OuterRef("game"), rated=True))
_STRUCK = Exists(Strike.objects.in_force().filter(game=OuterRef("game")))


def account_holder(path: str = "") -> Q:
    """Like the leaderboard, a period leaves out guests, programs, the suspended and the erased."""
    wanted = {"guest": False, "automated": False, "erased_at": None, "suspended_at": None}
    return Q(**{f"{path}{field}": value for field, value in wanted.items()})


def of_everyone(span: Span) -> list[Score]:
    # Player by player, the lines come from one index and need no sorting.
    lines = _rated(span).filter(player__in=Player.objects.filter(account_holder()))
    return _sum(lines, _tables(span), _circle_scores(span))


def of_players(span: Span, ids: Collection[UUID]) -> list[Score]:
    return _sum(
        _rated(span).filter(account_holder("player__"), player__in=ids),
        _tables(span).filter(pk__in=Place.objects.filter(entrant__player__in=ids).values("table")),
        _circle_scores(span).filter(pk__in=circles.Place.objects.filter(player__in=ids).values("score")),
        only=ids,
    )


def as_known_to(span: Span, reader: Reader) -> list[Score]:
    """Of the games that the reader sat in, or that are public to them."""
    sat_in = Seat.objects.filter(player__pk=reader.player_id) if reader.player_id else Seat.objects.none()
    known = Q(game__in=sat_in.values("game")) | Q(game__visibility="public") & ~shows_someone_hidden(reader, "game")
    lines = _rated(span).filter(account_holder("player__"), histories.open_to(reader))
    return _sum(lines, _tables(span).filter(known), _circle_scores(span).filter(known))


def affected_by(game_ids: Collection[UUID]) -> set[UUID]:
    """Whose scores these games can change. A table's start also gives points at those that were called off before."""
    if not game_ids:
        return set()
    seated = Seat.objects.filter(game__in=game_ids, player__isnull=False).values_list("player", flat=True)
    tournaments = RoundTable.objects.filter(pk__in=game_ids).values("tournament")
    called_off = Place.objects.filter(table__tournament__in=tournaments, table__game__phase=Phase.ABORTED)
    return set(seated.union(called_off.values_list("entrant__player")))


def _rated(span: Span) -> QuerySet[Appearance]:
    return Appearance.objects.filter(span.holds("finished_at"), rating__isnull=False)


def _tables(span: Span) -> QuerySet[RoundTable]:
    return RoundTable.objects.filter(span.holds("scored_at"), ~_RATED, ~_STRUCK)


def _circle_scores(span: Span) -> QuerySet[circles.Score]:
    return circles.Score.objects.filter(span.holds("played_at"), ~_RATED, ~_STRUCK, in_seasons=True)


def _sum(
    lines: QuerySet[Appearance],
    tables: QuerySet[RoundTable],
    circle_scores: QuerySet[circles.Score],
    only: Collection[UUID] | None = None,
) -> list[Score]:
    in_tournaments = awarded_places(tables).filter(_counts("table", "entrant__player"))
    in_circles = circles.Place.objects.filter(_counts("score__game", "player"), score__in=circle_scores)
    if only is not None:
        in_tournaments, in_circles = in_tournaments.filter(entrant__player__in=only), in_circles.filter(player__in=only)
    scores = {score.player_id: score for score in add_up(lines, "player_id")}
    for score in [*add_up(in_tournaments, "entrant__player_id"), *add_up(in_circles, "player_id")]:
        scores[score.player_id] = score.plus(scores.get(score.player_id, Score(score.player_id)))
    return list(scores.values())


def _counts(game: str, player: str) -> Q:
    """An adopted guest's places do not, or a member could play as a guest and sign in only on a good night."""
    adopted = Exists(Seat.objects.filter(game=OuterRef(game), player=OuterRef(player), adopted=True))
    return account_holder(f"{player}__") & ~adopted
