"""Adds finished games up in memory. Counting one game and rebuilding them all both do it here, so they agree."""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import date
from itertools import permutations
from typing import Any, Self
from uuid import UUID

from django.db.models import F, Model

from games.models import Appearance, DailyCount, Outcome, Rating, Rivalry, Statistics
from games.stats import ratings
from games.stats.summaries import Part, Summary


class Ledger:
    def __init__(self) -> None:
        self._statistics: dict[tuple[UUID, bool], Statistics] = {}
        self._ratings: dict[UUID, Rating] = {}
        self._rivalries: dict[tuple[UUID, UUID, bool], Rivalry] = {}
        self._days: Counter[tuple[date, int]] = Counter()

    @classmethod
    def locked_for(cls, player_ids: Collection[UUID]) -> Self:
        """These players' figures, which no other game can change until the transaction ends."""
        # Always in the same order, or two games that share players could each wait for the other.
        blank = [Statistics(player_id=each, with_bots=scope) for each in sorted(player_ids) for scope in (False, True)]
        Statistics.objects.bulk_create(blank, ignore_conflicts=True)
        rows = Statistics.objects.select_for_update().filter(player__in=player_ids).order_by("player_id", "with_bots")
        ledger = cls()
        ledger._statistics = {(row.player_id, row.with_bots): row for row in rows}
        ledger._ratings = Rating.objects.in_bulk(player_ids)
        rivalries = Rivalry.objects.filter(player__in=player_ids, opponent__in=player_ids)
        ledger._rivalries = {(row.player_id, row.opponent_id, row.with_private): row for row in rivalries}
        return ledger

    def add(self, game: Summary) -> list[Appearance]:
        finish = game.finish
        for part in game.parts:
            for with_bots in (True, False):
                key = (part.player_id, with_bots)
                if key not in self._statistics:
                    self._statistics[key] = Statistics(player_id=part.player_id, with_bots=with_bots)
                if with_bots or not finish.had_bots:
                    _add_part(self._statistics[key], part, game.hands)
        self._add_rivalries(game)
        if finish.rated:
            self._rate(game.parts)
        self._days[finish.finished_at.date(), finish.pk % DailyCount.SHARDS] += 1
        return [
            Appearance(
                player_id=part.player_id,
                finish=finish,
                game_id=finish.game_id,
                finished_at=finish.finished_at,
                public=game.public,
                traveling_card=game.traveling_card,
                outcome=part.outcome,
                rating=self._ratings[part.player_id].value if finish.rated else None,
                punishment_status="" if part.outcome is Outcome.SAFE else game.punishment_status,
            )
            for part in game.parts
        ]

    def save(self) -> None:
        _upsert(Statistics, self._statistics.values(), "player", "with_bots")
        _upsert(Rating, self._ratings.values(), "player")
        _upsert(Rivalry, self._rivalries.values(), "player", "opponent", "with_private")
        DailyCount.objects.bulk_create(
            [DailyCount(day=day, shard=shard) for day, shard in self._days], ignore_conflicts=True
        )
        for (day, shard), games in self._days.items():
            DailyCount.objects.filter(day=day, shard=shard).update(games=F("games") + games)

    def _add_rivalries(self, game: Summary) -> None:
        for mine, theirs in permutations(game.parts, 2):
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

    def _rate(self, parts: list[Part]) -> None:
        for part in parts:
            if part.player_id not in self._ratings:
                self._ratings[part.player_id] = ratings.newcomer(part.player_id)
        ratings.rate([self._ratings[part.player_id] for part in parts], [part.outcome for part in parts])


def save_appearances(appearances: Iterable[Appearance]) -> None:
    _upsert(Appearance, appearances, "player", "finish")


def _add_part(totals: Statistics, part: Part, hands: int) -> None:
    totals.games += 1
    totals.wins += part.outcome is Outcome.WON
    totals.losses += part.outcome is Outcome.LOST
    totals.safe_streak = 0 if part.outcome is Outcome.LOST else totals.safe_streak + 1
    totals.hands += hands
    totals.fires += part.fires
    totals.passes += part.passes
    for ms in part.reactions_ms:
        totals.reactions += 1
        totals.total_reaction_ms += ms
        totals.best_reaction_ms = ms if totals.best_reaction_ms is None else min(ms, totals.best_reaction_ms)
    for suit, count in part.penalties.items():
        setattr(totals, suit, getattr(totals, suit) + count)


def _upsert(model: type[Model], rows: Iterable[Any], *key: str) -> None:
    others = [field.name for field in model._meta.concrete_fields if not field.primary_key and field.name not in key]
    model._default_manager.bulk_create(rows, 500, update_conflicts=True, unique_fields=key, update_fields=others)
