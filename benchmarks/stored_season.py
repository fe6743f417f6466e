"""Stores a club and its season, in a `manage.py shell`. Playing 100,000 games would take hours.

The games have only the rows that points and ratings are read from, and all share one played game's state.
"""

import uuid
from collections import defaultdict
from datetime import datetime, timedelta
from random import Random
from typing import Any

from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from circles import models as circles
from games.management.demo_club import Club
from games.models import Appearance, Finish, Game, Hand, Outcome, Seat
from players import tokens
from players.models import Player
from tournaments.models import Entrant, Place, RoundTable, Season, Tournament
from vatra_service.db import sql

_DAYS = 90
_OUTCOMES = (Outcome.WON, Outcome.SAFE, Outcome.SAFE, Outcome.LOST)
_GAMES_AT_ONCE = 100  # of which ten are a tournament's tables, and ten a circle's


def store(games: int, members: int, readers: int) -> None:
    """Prints a token for each reader."""
    season = _Season(members)
    now = timezone.now()
    for first in range(0, games, _GAMES_AT_ONCE):
        season.store(first, now - timedelta(days=_DAYS * (1 - first / games)))
    today = timezone.localdate()
    Season.objects.create(
        slug="bench", name="Bench", first_day=today - timedelta(_DAYS + 1), last_day=today + timedelta(9)
    )
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
    print(*(tokens.issue(player) for player in season.members[:readers]))


class _Season:
    def __init__(self, members: int) -> None:
        club = Club(seed=1)
        club.enrol(4, "a benchmark's password")
        club.play_a_month(1, lambda: None)
        self._played = sql.row_of(Game.objects.get(finish__isnull=False))
        self._dice = Random(1)
        self.members = Player.objects.bulk_create(
            Player(username=f"member{number}", display_name=f"Member {number}", member=True, private=True)
            for number in range(members)
        )

    @transaction.atomic
    def store(self, first: int, at: datetime) -> None:
        rows: dict[type[Model], list[sql.Row]] = defaultdict(list)
        ids = [uuid.uuid4() for _ in range(_GAMES_AT_ONCE)]
        sql.insert(Game, [self._game(game_id, number, at) for number, game_id in enumerate(ids, first)])
        rated = ids[:5] + ids[10:15] + ids[20:]  # the others had `rated` false
        finishes = Finish.objects.bulk_create(
            Finish(game_id=game_id, finished_at=at, had_bots=False, rated=game_id in rated) for game_id in ids
        )
        night = Tournament.objects.create(
            code=f"{first:07}",
            name="Night",
            organiser=self.members[0],
            terms_id=self._played["terms_id"],
            phase="finished",
        )
        entrants = Entrant.objects.bulk_create(
            Entrant(tournament=night, player=player) for player in self._dice.sample(self.members, 40)
        )
        for number, finish in enumerate(finishes):
            game: dict[str, Any] = {"game_id": finish.game_id}
            at_the_table = entrants[4 * number : 4 * number + 4]
            players = [each.player for each in at_the_table] or self._dice.sample(self.members, 4)
            results = [
                {"outcome": each, "slams": 1, "counted_ms": self._dice.randrange(300, 900)} for each in _OUTCOMES
            ]
            line = {"finish_id": finish.pk, "finished_at": at, "public": False, "traveling_card": False}
            line |= {"rating": 1500 if finish.rated else None}
            for seat, (player, result) in enumerate(zip(players, results, strict=True)):
                rows[Seat].append(game | {"number": seat, "player_id": player.pk})
                rows[Appearance].append(game | line | result | {"player_id": player.pk})
            if at_the_table:
                rows[Hand].append(game | {"id": uuid.uuid4(), "number": 1, "dealer": 0, "deal": [], "dealt_at": at})
                table = {"tournament_id": night.pk, "round": 1, "number": number, "scored": True, "scored_at": at}
                rows[RoundTable].append(game | table)
                for entrant, result in zip(at_the_table, results, strict=True):
                    rows[Place].append(result | {"table_id": finish.game_id, "entrant_id": entrant.pk})
            elif number < 20:
                rows[circles.Score].append(game | {"id": finish.game_id, "played_at": at, "in_seasons": True})
                for player, result in zip(players, results, strict=True):
                    rows[circles.Place].append(result | {"score_id": finish.game_id, "player_id": player.pk})
        for model, theirs in rows.items():
            sql.insert(model, theirs)

    def _game(self, game_id: uuid.UUID, number: int, at: datetime) -> sql.Row:
        own = {"id": game_id, "code": f"_{number:07}", "name": f"Table number {number}"}
        return self._played | own | {"created_at": at, "finished_at": at, "rematch_id": None}
