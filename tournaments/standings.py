"""Points: 2 for a game's winner, none for its loser and 1 for everyone else, so that any table averages 1."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, Q, QuerySet, Sum

from games.models import Appearance, Outcome
from games.selectors.labels import told_apart
from games.selectors.tables import Name
from players.api.shapes import PlayerView, player_view
from players.models import Player
from tournaments.models import Place, Tournament
from vatra_service.api.shapes import Shape

POINTS = {Outcome.WON: 2, Outcome.SAFE: 1, Outcome.LOST: 0}
_NAMES = ("player__username", "player__display_name")
_NEVER_RACED = 2**62  # comes after every time

_told_apart = lru_cache(maxsize=32)(told_apart)  # hundreds of phones ask about the same names


class PointsStanding(Shape, frozen=True):
    """Ties go to fewer losses, then to the lower mean time. Players who are still level share a rank.

    In a tournament, `label` tells apart entrants whose names look alike. Elsewhere it is the display name.
    """

    rank: int
    player: PlayerView
    label: str
    points: int
    games: int
    wins: int
    losses: int
    mean_counted_ms: int | None


class Score(NamedTuple):
    player_id: UUID
    games: int = 0
    wins: int = 0
    losses: int = 0
    slams: int = 0
    counted_ms: int = 0

    @property
    def points(self) -> int:
        return self.games + self.wins - self.losses

    @property
    def mean_counted_ms(self) -> int | None:
        return round(self.counted_ms / self.slams) if self.slams else None

    @property
    def merit(self) -> tuple[int, int, int]:
        """The lower, the better."""
        return -self.points, self.losses, _NEVER_RACED if self.mean_counted_ms is None else self.mean_counted_ms


class Ranked(NamedTuple):
    rank: int
    score: Score
    label: str | None = None

    def key(self) -> tuple[int, ...]:
        return *self.score.merit, self.score.player_id.int >> 65


def of_period(since: datetime | None, until: datetime | None) -> list[Ranked]:
    """Over the rated games that finished then. Like the leaderboard, it leaves out the suspended and the erased."""
    bounds = {"finished_at__gte": since, "finished_at__lt": until}
    lines = Appearance.objects.filter(rating__isnull=False, **{name: at for name, at in bounds.items() if at})
    gone = set(Player.objects.exclude(erased_at=None, suspended_at=None).values_list("id", flat=True))
    return _ranked(score for score in _scores(lines, "player_id") if score.player_id not in gone)


def of_tournament(tournament: Tournament) -> list[Ranked]:
    labels = labels_of(tournament.entrants.order_by("pk").values_list("player", *_NAMES))
    places = Place.objects.filter(table__tournament=tournament).exclude(outcome="")
    scores = {score.player_id: score for score in _scores(places, "entrant__player_id")}
    everyone = _ranked(scores.get(player_id, Score(player_id)) for player_id in labels)
    return [each._replace(label=labels[each.score.player_id]) for each in everyone]


def labels_of(entrants: Iterable[tuple[UUID, str | None, str]]) -> dict[UUID, str]:
    """From each one's id, username and display name."""
    names = {player_id: Name(username, display_name) for player_id, username, display_name in entrants}
    return dict(zip(names, _told_apart(tuple(names.values())), strict=True))


def shown(standings: Sequence[Ranked]) -> list[PointsStanding]:
    players = Player.objects.in_bulk([each.score.player_id for each in standings])
    return [
        PointsStanding(
            rank,
            player_view(player),
            label or player.display_name,
            score.points,
            score.games,
            score.wins,
            score.losses,
            score.mean_counted_ms,
        )
        for rank, score, label in standings
        if (player := players.get(score.player_id))  # a guest can be adopted meanwhile
    ]


def _scores(lines: QuerySet[Any], player: str) -> list[Score]:
    totals = lines.values_list(player).annotate(
        all_games=Count("*"),
        won=Count("outcome", filter=Q(outcome=Outcome.WON)),
        lost=Count("outcome", filter=Q(outcome=Outcome.LOST)),
        all_slams=Sum("slams"),
        all_ms=Sum("counted_ms"),
    )
    return [Score(*row) for row in totals]


def _ranked(scores: Iterable[Score]) -> list[Ranked]:
    in_order = sorted((Ranked(0, score) for score in scores), key=Ranked.key)
    ranks: dict[tuple[int, int, int], int] = {}
    return [
        Ranked(ranks.setdefault(score.merit, place), score) for place, (_, score, _) in enumerate(in_order, start=1)
    ]
