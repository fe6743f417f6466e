"""Adds finished games up in memory. Counting one game and rebuilding them all both do it here, so they agree."""

from collections import Counter
from collections.abc import Collection, Container, Iterable
from datetime import datetime
from itertools import islice, permutations
from typing import Self
from uuid import UUID

from django.db.models import Model

from games.models import Appearance, FinishCount, Outcome, Rating, Rivalry, Statistics
from games.rules.state import is_implausible
from games.stats import ratings
from games.stats.summaries import Participation, Summary
from vatra_service.db import locks, sql
from vatra_service.db.compiled import Among, CompiledQuery

_ROWS_AT_ONCE = 500

_ratings = CompiledQuery(lambda: Rating.objects.filter(Among("player")))
_rivalries = CompiledQuery(lambda: Rivalry.objects.filter(Among("player"), Among("opponent")))


class Ledger:
    def __init__(self, struck: Container[UUID] = ()) -> None:
        """The `struck` games move no rating."""
        self._struck = struck
        self._statistics: dict[tuple[UUID, bool], Statistics] = {}
        self._ratings: dict[UUID, Rating] = {}
        self._rivalries: dict[tuple[UUID, UUID, bool], Rivalry] = {}
        self._quarters: Counter[tuple[datetime, int]] = Counter()

    @classmethod
    def locked_for(cls, player_ids: Collection[UUID]) -> Self:
        """These players' figures, which no other game can change until the transaction ends."""
        # Sorted, as an INSERT waits for another transaction's insert of the same row.
        blank = [{"player_id": each, "with_bots": scope} for each in sorted(player_ids) for scope in (False, True)]
        sql.insert(Statistics, blank, ignore_conflicts=True)
        ledger = cls()
        totals = locks.lock(Statistics, player_ids, by="player_id")
        ledger._statistics = {(row.player_id, row.with_bots): row for row in totals}
        ledger._ratings = {row.player_id: row for row in _ratings.instances(player_ids)}
        rivalries = _rivalries.instances(player_ids)
        ledger._rivalries = {(row.player_id, row.opponent_id, row.with_private): row for row in rivalries}
        return ledger

    def add(self, game: Summary) -> list[Appearance]:
        finish = game.finish
        for participation in game.participations:
            for with_bots in (True, False):
                key = (participation.player_id, with_bots)
                if key not in self._statistics:
                    self._statistics[key] = Statistics(player_id=participation.player_id, with_bots=with_bots)
                if with_bots or not finish.had_bots:
                    _add_participation(self._statistics[key], participation, game.hands)
        self._add_rivalries(game)
        if rated := finish.rated and finish.game_id not in self._struck:
            ratings.rate(self._ratings, {each.player_id: each.outcome for each in game.participations})
        self._quarters[FinishCount.quarter_of(finish.finished_at), finish.pk % FinishCount.SHARDS] += 1
        return [
            Appearance(
                player_id=participation.player_id,
                finish=finish,
                game_id=finish.game_id,
                finished_at=finish.finished_at,
                public=game.public,
                traveling_card=game.traveling_card,
                outcome=participation.outcome,
                rating=self._ratings[participation.player_id].value if rated else None,
                punishment_status="" if participation.outcome is Outcome.SAFE else game.punishment_status,
                slams=len(participation.slams),
                counted_ms=participation.counted_ms,
            )
            for participation in game.participations
        ]

    def save(self) -> None:
        _upsert(Statistics, self._statistics.values(), "player_id", "with_bots")
        save_ratings(self._ratings.values())
        _upsert(Rivalry, self._rivalries.values(), "player_id", "opponent_id", "with_private")
        counts = [{"quarter": at, "shard": shard, "games": n} for (at, shard), n in sorted(self._quarters.items())]
        sql.insert(FinishCount, counts, update_on=("quarter", "shard"), adding=True)

    def _add_rivalries(self, game: Summary) -> None:
        for mine, theirs in permutations(game.participations, 2):
            for with_private in (True, False) if game.public else (True,):
                key = (mine.player_id, theirs.player_id, with_private)
                if key not in self._rivalries:
                    self._rivalries[key] = Rivalry(
                        player_id=key[0], opponent_id=key[1], with_private=with_private, met=game.finish.pk
                    )
                rivalry = self._rivalries[key]
                rivalry.games += 1
                rivalry.wins += (mine.outcome, theirs.outcome) == (Outcome.WON, Outcome.LOST)
                rivalry.losses += (mine.outcome, theirs.outcome) == (Outcome.LOST, Outcome.WON)


def save_appearances(appearances: Iterable[Appearance]) -> None:
    _upsert(Appearance, appearances, "player_id", "finish_id")


def save_ratings(rows: Iterable[Rating]) -> None:
    _upsert(Rating, rows, "player_id")


def best(*times_ms: int | None) -> int | None:
    return min((ms for ms in times_ms if ms is not None), default=None)


def _add_participation(totals: Statistics, participation: Participation, hands: int) -> None:
    totals.games += 1
    totals.wins += participation.outcome is Outcome.WON
    totals.losses += participation.outcome is Outcome.LOST
    totals.safe_streak = 0 if participation.outcome is Outcome.LOST else totals.safe_streak + 1
    totals.hands += hands
    totals.fires += participation.fires
    totals.passes += participation.passes
    for counted_ms, elapsed_ms, reported_ms in participation.slams:
        totals.reactions += 1
        totals.implausible_reactions += is_implausible(counted_ms, reported_ms)
        totals.total_counted_ms += counted_ms
        totals.total_reaction_ms += elapsed_ms
        totals.best_counted_ms = best(totals.best_counted_ms, counted_ms)
        totals.best_reaction_ms = best(totals.best_reaction_ms, elapsed_ms)
    for suit, count in participation.penalties.items():
        setattr(totals, suit, getattr(totals, suit) + count)


def _upsert(model: type[Model], instances: Iterable[Model], *key: str) -> None:
    rest = iter(instances)
    while rows := [sql.row_of(instance) for instance in islice(rest, _ROWS_AT_ONCE)]:
        sql.insert(model, rows, update_on=key)
