"""Streams CSV that a spreadsheet opens with the right letters, and without running any text as a formula."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator
from io import StringIO

from django.http import StreamingHttpResponse

from vatra_service.api.downloads import download
from vatra_service.api.inputs import Choice, Query

Rows = Iterable[Iterable[object]]

SEPARATORS = {"comma": ",", "semicolon": ";"}
# A spreadsheet that splits at the other separator ignores our quotes, so a cell can also begin inside a text.
# The last four signs are the full-width forms.
_BEFORE_A_FORMULA = re.compile(r'(?:^|[,;]) *(?=["\s]*[=+\-@\t\r\uff1d\uff0b\uff0d\uff20])')


class TableFormat(Query):
    format = Choice(["json", "csv"], required=False, help_text="`csv` has every row, not one page.")
    separator = Choice(list(SEPARATORS), default="comma", help_text="What separates the CSV's columns.")


def csv_response(
    filename: str, header: Iterable[str], batches: Iterable[Rows], separator: str = "comma"
) -> StreamingHttpResponse:
    def chunks() -> Iterator[bytes]:
        yield codecs.BOM_UTF8 + _lines([header], separator)  # without the mark, Excel guesses a local code page
        yield from (_lines(rows, separator) for rows in batches)

    return download(filename, "text/csv; charset=utf-8", chunks())


def _lines(rows: Rows, separator: str) -> bytes:
    text = StringIO()
    writer = csv.writer(text, delimiter=SEPARATORS[separator], quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(cell, row) for row in rows)
    return text.getvalue().encode()


def cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return _BEFORE_A_FORMULA.sub(r"\g<0>'", value) if isinstance(value, str) else value
