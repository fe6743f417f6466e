"""Takes games out of ratings and seasons, and puts them back.

A rating depends on every game before it, so all rated games are rated again, from their appearances alone.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db.models import F, FilteredRelation, Q

from games.models import Appearance, Finish, Outcome, Rating, Seat, Strike
from games.stats import points_changes, ratings
from games.stats.ledger import save_ratings
from games.stats.rebuilding import latest_finish, no_game_finishing, struck_games
from vatra_service.common.pacing import paced
from vatra_service.db import bulk

_GAMES_AT_ONCE = 200

_one_thread = threading.Lock()  # which also sees to later strikes, so that several cannot take up a whole pool


def mark(game_ids: Collection[UUID], struck: bool, record: Callable[[set[UUID]], object]) -> int:
    """For a few games that are over. Stores the change with its `record`, and returns how many games it changed.

    It takes effect with `finish_pending`.
    """
    with no_game_finishing():
        already = set(Strike.objects.in_force().filter(game__in=game_ids).values_list("game", flat=True))
        if changed := set(game_ids) - already if struck else already:
            Strike.objects.filter(game__in=changed).delete()
            Strike.objects.bulk_create(Strike(game_id=game_id, lifted=not struck) for game_id in changed)
            record(changed)
    return len(changed)


def finish_pending(**signal: Any) -> None:
    """The hourly clean-up calls this too, in case the process that marked the games was stopped."""
    while _pending() and _one_thread.acquire(blocking=False):
        try:
            with suppress(_Overtaken):
                _rate_again()
        finally:
            _one_thread.release()


class _Overtaken(Exception):
    """Staff have changed the strikes since the replay began, or another process has finished the work."""


def _pending() -> set[int]:
    return set(Strike.objects.filter(pending=True).values_list("pk", flat=True))


def _rate_again() -> None:
    """Finishing games wait only for the writing of one batch, and for the last step."""
    with no_game_finishing():
        replay = _Replay(struck_games(), _pending())
    for _ in range(2):  # the second time, for the games that finished during the first
        with no_game_finishing():
            settled = latest_finish()
        replay.advance_to(settled)
    with no_game_finishing():
        replay.require_current()
        replay.advance_to(latest_finish())
        replay.save()
        Strike.objects.filter(lifted=True).delete()
        Strike.objects.filter(pending=True).update(pending=False)
        points_changes.note_everyone()


class _Replay:
    """Rates games in the order of finishing, and corrects their appearances as it goes."""

    def __init__(self, struck: set[UUID], pending: set[int]) -> None:
        self._struck, self._pending = struck, pending
        self._ratings: dict[UUID, Rating] = {}
        self._done = 0

    def require_current(self) -> None:
        """Before each write, and under its lock, or the replay could undo the work of one that began later."""
        if not self._pending or _pending() != self._pending:
            raise _Overtaken

    def advance_to(self, finish_id: int) -> None:
        rated = Finish.objects.filter(rated=True, pk__lte=finish_id).order_by("pk").values_list("pk", "game")
        while games := dict(rated.filter(pk__gt=self._done)[:_GAMES_AT_ONCE]):
            if corrections := self._corrections(games):
                with no_game_finishing():
                    self.require_current()
                    bulk.set_numbers(Appearance, "rating", corrections)
            self._done = max(games)

    def save(self) -> None:
        stored = {player_id: rest for player_id, *rest in Rating.objects.values_list("player", "mu", "sigma", "games")}
        Rating.objects.filter(player__in=stored.keys() - self._ratings.keys()).delete()
        save_ratings(row for pk, row in self._ratings.items() if stored.get(pk) != [row.mu, row.sigma, row.games])

    def _corrections(self, games: dict[int, UUID]) -> dict[int, float | None]:
        lines = _lines_of(games)
        corrections = {}
        for finish_id, game_id in paced(games.items()):
            if counts := game_id not in self._struck:
                ratings.rate(self._ratings, {player: Outcome(outcome) for _, player, outcome, _ in lines[finish_id]})
            for pk, player, _, stored in lines[finish_id]:
                if stored != (rating := self._ratings[player].value if counts else None):
                    corrections[pk] = rating
        return corrections


def _lines_of(games: dict[int, UUID]) -> dict[int, list[Any]]:
    """By finish, each appearance's id, player, outcome and rating, in seat order."""
    # Through the seats, as appearances are indexed by player first.
    theirs = FilteredRelation("player__appearances", condition=Q(player__appearances__finish=F("game__finish")))
    seats = Seat.objects.filter(game__in=games.values()).alias(line=theirs).filter(line__isnull=False)
    rows = seats.order_by("number").values_list("line__finish", "line__pk", "player", "line__outcome", "line__rating")
    lines = defaultdict(list)
    for finish_id, *line in paced(rows):
        lines[finish_id].append(line)
    return lines
