"""Answers with a points table: a page of it, or all of it as CSV."""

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

CSV_HEADER = (
    *("rank", "username", "display_name", "label"),
    *("points", "games", "wins", "losses", "mean_counted_ms", "decided_by"),
)
AS_STANDINGS: dict[str, Any] = {"answer": page_of(PointsStanding), "also_as_csv": True}
_ROWS_AT_ONCE = 500


def answer(view: ApiView, ranked: list[Ranked], name: str) -> HttpResponseBase:
    wanted = view.query(TableFormat)
    if search := view.query(TableSearch).get("search"):
        found = set(Player.objects.matching(search).values_list("pk", flat=True))
        ranked = [each for each in ranked if each.score.player_id in found]
    if wanted.get("format") != "csv":
        return Response(page_of_sorted(view, ranked, Ranked.key, shown))
    batches = (shown(ranked[start : start + _ROWS_AT_ONCE]) for start in range(0, len(ranked), _ROWS_AT_ONCE))
    rows = ([*map(_csv_row, batch)] for batch in batches)
    return csv_response(f"vatra-{name}.csv", CSV_HEADER, rows, wanted["separator"])


def _csv_row(standing: PointsStanding) -> list[object]:
    return [
        getattr(standing.player if column in ("username", "display_name") else standing, column)
        for column in CSV_HEADER
    ]
