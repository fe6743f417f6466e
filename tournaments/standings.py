"""The points table of a tournament."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, IntegerField, Max, UUIDField
from msgspec.structs import replace

from games.models import Outcome
from games.selectors.labels import told_apart
from games.selectors.snapshots import Name
from games.stats import points_tables
from games.stats.points import Ranked, Score, rank
from games.stats.points_tables import PointsStanding
from tournaments.models import Entrant, Place, RoundTable, Tournament, awarded_places
from tournaments.shapes import MOST_IN_A_SMALL_VIEW
from vatra_service.db.compiled import CompiledQuery, Parameter, totals

_BEST_IN_A_SMALL_VIEW = 10

# What can change in the standings without a new version of the tournament.
_a_hand_of_the_round = CompiledQuery(
    lambda: RoundTable.objects.filter(
        tournament=Parameter(UUIDField()), round=Parameter(IntegerField(), 1), game__hands__isnull=False
    ).values_list("number")[:1]
)
_state_of_the_accounts = CompiledQuery(
    lambda: totals(
        Entrant.objects.filter(tournament=Parameter(UUIDField())),
        *(Count("pk"), Count("player__erased_at"), Count("player__suspended_at"), Max("player__suspended_at")),
    )
)


class Standings(NamedTuple):
    """Every entrant but the suspended."""

    ranked: Sequence[Ranked]
    final_winner: UUID | None

    def key(self, row: Ranked) -> tuple[int, ...]:
        return int(row.score.player_id != self.final_winner), *row.key()

    def abridged_for(self, player_id: str | None) -> Sequence[Ranked]:
        if len(self.ranked) <= MOST_IN_A_SMALL_VIEW:
            return self.ranked
        best, rest = self.ranked[:_BEST_IN_A_SMALL_VIEW], self.ranked[_BEST_IN_A_SMALL_VIEW:]
        own = UUID(player_id) if player_id else None
        return [*best, *(row for row in rest if row.score.player_id == own)]

    def shown(self, rows: Sequence[Ranked] | None = None) -> list[PointsStanding]:
        return [
            replace(each, decided_by_final=each.player.id == self.final_winner)
            for each in points_tables.shown(self.ranked if rows is None else rows)
        ]


def of_tournament(tournament: Tournament, after_round: int | None = None) -> Standings:
    last = tournament.round if after_round is None else after_round
    return _added_up(tournament.pk, last, tournament.final and last == tournament.round)


def remembered(tournament: Tournament) -> Standings:
    """Added up once for a hall's phones, which all ask after a round. Not for a caller inside a transaction."""
    started = bool(_a_hand_of_the_round(tournament.pk, tournament.round))
    changes = tournament.version, tournament.changed_at, started, *_state_of_the_accounts(tournament.pk)[0]
    return _remembered(tournament.pk, tournament.round, tournament.final, changes)


@lru_cache(maxsize=16)
def _remembered(tournament_id: UUID, last_round: int, final: bool, changes: object) -> Standings:
    return _added_up(tournament_id, last_round, final)


def _added_up(tournament_id: UUID, last_round: int, final: bool) -> Standings:
    entrants = Entrant.objects.filter(tournament=tournament_id).order_by("named_at", "pk")
    rows = entrants.values_list("player", "player__suspended_at", "player__username", "player__display_name")
    labels = told_apart([Name(*row[2:]) for row in rows])
    listed = {player_id: label for (player_id, suspended, *_), label in zip(rows, labels, strict=True) if not suspended}
    tables = RoundTable.objects.filter(tournament=tournament_id, round__lte=last_round)
    played = {score.player_id: score for score in points_tables.add_up(awarded_places(tables), "entrant__player_id")}
    scores = {player_id: played.get(player_id, Score(player_id)) for player_id in listed}
    won = Place.objects.filter(table__in=tables.filter(round=last_round), outcome=Outcome.WON)
    winner = won.values_list("entrant__player", flat=True).first() if final else None
    first = [Ranked(1, scores.pop(winner), None)] if winner in scores else []
    ranked = first + [each._replace(rank=each.rank + len(first)) for each in rank(scores.values())]
    return Standings([each._replace(label=listed[each.score.player_id]) for each in ranked], winner)
