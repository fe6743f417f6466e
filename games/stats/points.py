"""Points: 2 for a game's winner, none for its loser and 1 for everyone else, so that any table averages 1."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import zip_longest
from operator import itemgetter
from typing import NamedTuple
from uuid import UUID

from games.models import Outcome

POINTS = {Outcome.WON: 2, Outcome.SAFE: 1, Outcome.LOST: 0}
_BEFORE_ANY_TIME, _AFTER_ANY_TIME = -1, 2**62

Merit = tuple[int, int, int, int, int]  # the points, then a figure for each `TieBreak`. The lower, the better


class TieBreak(StrEnum):
    """Who goes higher on equal points, in order: someone who has `played`, fewer `losses`, more `wins`, and the lower
    mean counted `time`.
    """

    PLAYED = "played"
    LOSSES = "losses"
    WINS = "wins"
    TIME = "time"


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
    def merit(self) -> Merit:
        ms = self.mean_counted_ms
        if ms is None:  # a winner who called every Fire had no race to run, while a loser missed theirs
            ms = _BEFORE_ANY_TIME if self.wins and not self.losses else _AFTER_ANY_TIME
        return -self.points, int(not self.games), self.losses, -self.wins, ms

    def key(self) -> tuple[int, ...]:
        return *self.merit, self.player_id.int >> 65

    def plus(self, other: "Score") -> "Score":
        return Score(self.player_id, *(own + theirs for own, theirs in zip(self[1:], other[1:], strict=True)))


class Ranked(NamedTuple):
    rank: int
    score: Score
    decided_by: TieBreak | None
    label: str | None = None

    def key(self) -> tuple[int, ...]:
        return self.score.key()


class Ranking:
    """Scores in order. A change gives a new one, so threads can share it, and costs little however long it is."""

    def __init__(self, scores: Iterable[Score] = ()) -> None:
        self._entries = {score.player_id: (score.key(), score) for score in scores}
        self._in_order = sorted(self._entries.values())

    def replacing(self, player_ids: Collection[UUID], scores: Iterable[Score]) -> "Ranking":
        """These players get these scores. Those of them who get none are left out."""
        if not player_ids:
            return self
        new = Ranking()
        new._entries, new._in_order = self._entries.copy(), self._in_order.copy()
        for player_id in player_ids:
            if entry := new._entries.pop(player_id, None):
                del new._in_order[bisect_left(new._in_order, entry)]
        for score in scores:
            entry = new._entries[score.player_id] = score.key(), score
            insort(new._in_order, entry)
        return new

    def plus(self, scores: Collection[Score]) -> "Ranking":
        sums = (each.plus(entry[1]) if (entry := self._entries.get(each.player_id)) else each for each in scores)
        return self.replacing([each.player_id for each in scores], sums)

    def after(self, key: tuple[int, ...] = ()) -> Iterator[Score]:
        start = bisect_right(self._in_order, key, key=itemgetter(0))
        return (self._in_order[index][1] for index in range(start, len(self._in_order)))

    def among(self, player_ids: Iterable[UUID], after: tuple[int, ...] = ()) -> list[Score]:
        return [score for key, score in sorted(filter(None, map(self._entries.get, player_ids))) if key > after]

    def rows(self, listed: Sequence[Score]) -> list[Ranked]:
        """For some of its scores, in order. The others take their ranks, but no tie-break tells of them."""
        merits = [self._entries[score.player_id][0][:-1] for score in listed]
        return [
            Ranked(bisect_left(self._in_order, (merit,)) + 1, score, _tie_break(merit, below) if below else None)
            for score, merit, below in zip_longest(listed, merits, merits[1:])
        ]


def rank(scores: Iterable[Score], hidden: Container[UUID] = ()) -> list[Ranked]:
    """The `hidden` players take their ranks but get no row."""
    ranking = Ranking(scores)
    return ranking.rows([score for score in ranking.after() if score.player_id not in hidden])


def _tie_break(above: tuple[int, ...], below: tuple[int, ...]) -> TieBreak | None:
    steps = zip((None, *TieBreak), above, below, strict=True)
    return next((step for step, own, other in steps if own != other), None)
