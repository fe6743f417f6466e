"""CSV that streams, and that a spreadsheet opens as it was meant."""

import codecs
import csv
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO

from django.http import StreamingHttpResponse
from django.utils import translation
from django.utils.http import content_disposition_header

Rows = Iterable[Iterable[object]]

_STARTS_A_FORMULA = tuple("=+-@\t\r\uff1d\uff0b\uff0d\uff20")  # the last four are the full-width forms


def csv_response(filename: str, header: Sequence[str], batches: Iterable[Rows]) -> StreamingHttpResponse:
    """Each batch may be read on another thread, so none may keep a database cursor open."""
    language, lines = translation.get_language(), map(_lines, batches)

    @translation.override(language)
    def next_lines() -> bytes | None:
        return next(lines, None)

    def chunks() -> Iterator[bytes]:
        yield codecs.BOM_UTF8 + _lines([header])  # without the mark, Excel guesses a local code page
        yield from iter(next_lines, None)

    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    return StreamingHttpResponse(chunks(), "text/csv; charset=utf-8", headers=headers)


def _lines(rows: Rows) -> bytes:
    text = StringIO()
    # Quoted throughout, so that a spreadsheet which also splits at semicolons finds no new cell inside a name.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return f"'{value}" if isinstance(value, str) and value.startswith(_STARTS_A_FORMULA) else value
