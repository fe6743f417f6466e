"""Answers with the finished games of a circle or a tournament, or their punishments: a page, or all of them as CSV."""

from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from rest_framework.response import Response

from games.api import records_csv
from games.models import Finish
from games.rules.state import PunishmentStatus
from games.stats.records import PunishmentRecord, TableRecord, table_records
from players.api.authentication import optional_bearer, reader_of
from vatra_service.api.inputs import Choice, Period
from vatra_service.api.paging import in_batches, page, page_of
from vatra_service.api.spreadsheets import SEPARATORS
from vatra_service.api.views import ApiView

AS_GAMES: dict[str, Any] = {"answer": page_of(TableRecord), "csv_columns": records_csv.GAME_COLUMNS}
AS_PUNISHMENTS: dict[str, Any] = {"answer": page_of(PunishmentRecord), "csv_columns": records_csv.PUNISHMENT_COLUMNS}
_NEWEST_FIRST = ("-id",)


class RecordFilter(Period):
    status = Choice(
        list(PunishmentStatus), required=False, help_text="Only the games whose punishment has this status."
    )
    format = Choice(["json", "csv"], required=False, help_text="`csv` streams every match, with its times in `tz`.")
    separator = Choice(list(SEPARATORS), default="comma", help_text="What separates the CSV's columns.")


def games(view: ApiView, finishes: QuerySet[Finish], name: str) -> HttpResponseBase:
    return _answer(view, finishes, name, records_csv.of_games, lambda game: game)


def punishments(view: ApiView, finishes: QuerySet[Finish], name: str) -> HttpResponseBase:
    return _answer(view, finishes, name, records_csv.of_punishments, lambda game: game.punishment)


def _answer(
    view: ApiView,
    finishes: QuerySet[Finish],
    name: str,
    as_csv: Callable[..., HttpResponseBase],
    item: Callable[[TableRecord], object],
) -> HttpResponseBase:
    wanted, bearer, reader_id = (
        view.query(RecordFilter),
        optional_bearer(view.request),
        reader_of(view.request).player_id,
    )
    lookups = {"since": "finished_at__gte", "until": "finished_at__lt", "status": "game__punishment__status"}
    finishes = finishes.filter(**{lookup: wanted[given] for given, lookup in lookups.items() if given in wanted})

    def records(found: Sequence[Finish]) -> list[TableRecord]:
        return table_records(found, reader_id, str(reader_id) if bearer and bearer.sees_cards else None)

    if wanted.get("format") == "csv":
        return as_csv(name, map(records, in_batches(finishes, _NEWEST_FIRST)), wanted["tz"], wanted["separator"])
    return Response(page(view, finishes, _NEWEST_FIRST, lambda found: [*map(item, records(found))]))
