"""What the points tables of periods, tournaments and circles share."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum

from games.models import Outcome
from games.stats.points import Ranked, Score, TieBreak
from players.api.shapes import PlayerView, player_view
from players.models import Player
from vatra_service.api.shapes import Shape
from vatra_service.db.compiled import Among, CompiledQuery

_players = CompiledQuery(lambda: Player.objects.filter(Among("pk")))


class PointsStanding(Shape, frozen=True):
    """Ties in points go to those who have played, then fewer losses, more wins, and the lower mean time.

    `decided_by` is which of those put this row above the next. Players who are still level share a rank.
    `decided_by_final` marks the winner of a tournament's final, who is first whatever the points.
    In a tournament or a circle, `label` tells apart those whose names look alike. Elsewhere it is the display name.
    """

    rank: int
    player: PlayerView
    label: str
    points: int
    games: int
    wins: int
    losses: int
    mean_counted_ms: int | None
    decided_by: TieBreak | None
    decided_by_final: bool


def shown(standings: Sequence[Ranked]) -> list[PointsStanding]:
    players = {player.pk: player for player in _players.instances(each.score.player_id for each in standings)}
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
            decided_by,
            decided_by_final=False,
        )
        for rank, score, decided_by, label in standings
        if (player := players.get(score.player_id))  # a guest can be adopted meanwhile
    ]


def add_up(lines: QuerySet[Any], player: str) -> list[Score]:
    return [Score(*row) for row in sums_by_player(lines, player)]


def sums_by_player(lines: QuerySet[Any], player: str) -> QuerySet[Any]:
    """Each line has an `outcome`, `slams` and `counted_ms`. `player` is the path from it to the player's id."""
    sums: QuerySet[Any] = lines.values_list(player).annotate(
        all_games=Count("*"),
        won=Count("outcome", filter=Q(outcome=Outcome.WON)),
        lost=Count("outcome", filter=Q(outcome=Outcome.LOST)),
        all_slams=Sum("slams"),
        all_ms=Sum("counted_ms"),
    )
    return sums
