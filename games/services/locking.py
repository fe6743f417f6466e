"""Locks games for a transaction that changes them. See `vatra_service.db.locks` for the order."""

import secrets
from collections.abc import Callable, Iterable
from typing import Any

from django.db.models import F, Model, QuerySet
from django.dispatch import Signal

from games.models import Game
from players.models import Player
from vatra_service.db import locks

# With `game_ids` and a `player` or None. A receiver returns the ids, by model, of its rows to be locked with them.
finding_related = Signal()

FindGames = Callable[[], Iterable[object]]


def lock_games(find: FindGames, player: Player | None = None) -> list[str]:
    """Locks the games whose ids `find` gives, after their tournaments and the `player`'s, and returns the ids.

    Any command may end its game, as a deadline can be due, and the end of a game changes its tournament. So a
    transaction calls this once, for all its games, before it calls the engine.
    """

    def with_related_rows() -> locks.Ids:
        game_ids = list(find())
        rows: dict[type[Model], Iterable[object]] = {Game: game_ids}
        results: Iterable[tuple[object, Any]] = finding_related.send(None, game_ids=game_ids, player=player)
        for _receiver, related in results:
            rows.update(related)
        return rows

    return sorted(locks.lock_found(with_related_rows)[Game])


def lock_and_outdate(find: FindGames, player: Player | None = None) -> list[str]:
    """Also raises the games' versions, so that every process reads them again before it next writes them."""
    game_ids = lock_games(find, player)
    Game.objects.filter(pk__in=game_ids).update(version=F("version") + 1, stamp=secrets.randbits(63))
    return game_ids


def ids_of(games: QuerySet[Game]) -> list[str]:
    return [str(game_id) for game_id in games.values_list("id", flat=True)]
