"""The points table of a period or a season.

Its whole days are the same for every reader, so each process adds them up once. At each read it then asks the log of
changes whose points to add up again. Who may see a row is never kept, and nor is a part of a day.
"""

import threading
from functools import lru_cache
from itertools import islice
from uuid import UUID

from games.stats import points_changes
from games.stats.points import Ranked, Ranking
from players.models import Player
from players.privacy import Reader
from tournaments import period_scores
from tournaments.periods import Period, Span
from vatra_service.db.compiled import Among, CompiledQuery

_SPANS_KEPT = 16

_accounts = CompiledQuery(lambda: Player.objects.filter(Among("pk")).values_list("id", "private", "member"))


class PeriodStandings:
    """As one reader sees them. The ranks of the accounts that they may not know of are skipped."""

    def __init__(self, period: Period, reader: Reader) -> None:
        whole_days, parts_of_days = period.split()
        self._ranking = cached(whole_days).up_to_date() if whole_days else Ranking()
        # A private game counts for others only by whole days.
        for part in parts_of_days:
            self._ranking = self._ranking.plus(period_scores.as_known_to(part, reader))
        self._reader = reader

    def whole(self) -> list[Ranked]:
        return self._ranking.rows(self._ranking.among(self._all_visible()))

    def stretch(self, after: tuple[int, ...], rows: int) -> list[Ranked]:
        """So many of the rows after a key. If more follow, the last lacks its tie-break."""
        ahead = list(islice(self._ranking.after(after), 2 * rows))
        reader, accounts = self._reader, _accounts(score.player_id for score in ahead)
        visible = {pk for pk, *privacy in accounts if pk == reader.player_id or reader.clearance.covers(*privacy)}
        listed = [score for score in ahead if score.player_id in visible]
        if len(listed) < rows and len(ahead) == 2 * rows:  # most are hidden, so it is quicker to ask for the others
            listed = self._ranking.among(self._all_visible(), after)
        return self._ranking.rows(listed[:rows])

    def _all_visible(self) -> list[UUID]:
        return list(Player.objects.filter(~self._reader.hidden(), guest=False).values_list("pk", flat=True))


class CachedRanking:
    def __init__(self, span: Span) -> None:
        self._span, self._lock = span, threading.Lock()
        self._ranking = Ranking()
        self._position: points_changes.Position | None = None

    def up_to_date(self) -> Ranking:
        """The log is read before the scores, so a change that commits in between is met again at the next read."""
        with self._lock:
            if changes := self._position and points_changes.since(self._position):
                position, players = changes.position, changes.players | period_scores.affected_by(changes.games)
                self._ranking = self._ranking.replacing(players, period_scores.of_players(self._span, players))
            else:
                position = points_changes.end()
                self._ranking = Ranking(period_scores.of_everyone(self._span))
            self._position = position
            return self._ranking


cached = lru_cache(_SPANS_KEPT)(CachedRanking)
