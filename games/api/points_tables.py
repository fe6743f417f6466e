"""Answers with a points table: a page of it, or all of it as CSV."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from django.http.response import HttpResponseBase
from rest_framework.response import Response

from games.stats.points import Ranked
from games.stats.points_tables import PointsStanding, shown
from players.api.inputs import TableSearch
from players.models import Player
from vatra_service.api.paging import page_of, page_of_sorted
from vatra_service.api.spreadsheets import TableFormat, csv_response
from vatra_service.api.views import ApiView

CSV_COLUMNS = {
    "rank": "Players who are level after every tie-break share one",
    "username": "The player's username",
    "display_name": "The player's display name",
    "label": "The same, but it tells apart names that look alike",
    "points": "2 for a win, none for a loss, and 1 for any other game",
    "games": "How many games counted",
    "wins": "How many of them they won",
    "losses": "How many of them they lost",
    "mean_counted_ms": "The mean of their times that counted in races",
    "decided_by": "The tie-break that put this row above the next, if any",
}
AS_STANDINGS: dict[str, Any] = {"answer": page_of(PointsStanding), "csv_columns": CSV_COLUMNS}
_ROWS_AT_ONCE = 500


def answer(
    view: ApiView,
    ranked: Sequence[Ranked],
    name: str,
    *,
    key: Callable[[Ranked], tuple[int, ...]] = Ranked.key,
    show: Callable[[Sequence[Ranked]], list[PointsStanding]] = shown,
    header: Collection[str] = CSV_COLUMNS,
    paged: bool = True,
) -> HttpResponseBase:
    """`ranked` is sorted by `key`. If it is not `paged`, one page has every row."""
    wanted = view.query(TableFormat)
    if search := view.query(TableSearch).get("search"):
        found = set(Player.objects.matching(search).values_list("pk", flat=True))
        ranked = [each for each in ranked if each.score.player_id in found]
    if wanted.get("format") != "csv":
        return Response(page_of_sorted(view, ranked, key, show) if paged else {"results": show(ranked), "next": None})
    batches = (show(ranked[start : start + _ROWS_AT_ONCE]) for start in range(0, len(ranked), _ROWS_AT_ONCE))
    rows = ([_csv_row(each, header) for each in batch] for batch in batches)
    return csv_response(f"vatra-{name}.csv", header, rows, wanted["separator"])


def _csv_row(standing: PointsStanding, header: Collection[str]) -> list[object]:
    return [
        getattr(standing.player if column in ("username", "display_name") else standing, column) for column in header
    ]
