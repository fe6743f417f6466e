"""Players' totals as a spreadsheet."""

from collections.abc import Iterator

from django.db.models import QuerySet
from django.http import StreamingHttpResponse

from games.models import Statistics
from games.rules.cards import Suit
from vatra_service.api.paging import in_batches
from vatra_service.api.spreadsheets import csv_response

_FIGURES = (
    *("games", "wins", "losses", "safe_streak", "mean_counted_ms", "best_counted_ms"),
    *("reactions", "implausible_reactions", "hands", "fires", "passes", *Suit),
)


def spreadsheet(totals: QuerySet[Statistics], separator: str) -> StreamingHttpResponse:
    batches = (map(_row, batch) for batch in in_batches(totals, ("id",)))
    header = ("username", "display_name", "guest", "rating", *_FIGURES)
    return csv_response("vatra-statistics.csv", header, batches, separator)


def _row(totals: Statistics) -> Iterator[object]:
    player = totals.player
    yield from (player.username, player.display_name, player.guest)
    yield round(player.rating.value) if hasattr(player, "rating") else None
    yield from (getattr(totals, figure) for figure in _FIGURES)
