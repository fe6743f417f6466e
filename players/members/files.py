"""A workbook or delimited text, as rows of clean cells."""

import csv
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from io import BytesIO, StringIO
from itertools import islice
from typing import NamedTuple
from zipfile import ZipFile

from django.utils.translation import gettext as _

from players.members import headings
from vatra_service.common import text
from vatra_service.common.pacing import paced

MAX_BYTES = 2_000_000
MAX_ROWS = 5000
TOP_ROWS = 30  # among which the headings are looked for
_MOST_COLUMNS = 100
_LONGEST_CELL = 200
_LAST_ROW_OF_A_SHEET = 2**20
_SEPARATORS = "\t;,"  # the first is the least likely to be part of a cell
_END = "\0"  # added as a last line. If it ends up inside a cell, a quotation mark was never closed


class Unreadable(Exception):
    """Says what is wrong with a whole list, and what to do about it."""


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: tuple[str, ...]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Sheet(NamedTuple):
    name: str
    rows: list[Row]  # without empty rows. Reading stops soon after MAX_ROWS
    delimited: bool = False


def read(content: bytes) -> list[Sheet]:
    """The sheets that have anything in them."""
    if len(content) > MAX_BYTES:
        raise too_large()
    sheets = _workbook(content) if content.startswith(b"PK\x03\x04") else [_delimited(content)]
    if filled := [sheet for sheet in sheets if sheet.rows]:
        return filled
    raise Unreadable(_("The list is empty."))


def too_large() -> Unreadable:
    return Unreadable(_("A list may have at most 2 MB, also when unpacked. Copy just the names to a new file."))


def too_long() -> Unreadable:
    return Unreadable(_("A list may have at most %(most)s rows. Import it in parts.") % {"most": MAX_ROWS})


def _other_format() -> Unreadable:
    return Unreadable(
        _(
            "This file is damaged, has a password, or is neither an .xlsx workbook nor UTF-8 text. Open it in your "
            "spreadsheet, and save it as “Excel Workbook (.xlsx)” or “CSV UTF-8”."
        )
    )


def _workbook(content: bytes) -> list[Sheet]:
    import openpyxl  # here, so that a process which imports no list is spared its memory

    try:
        with ZipFile(BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:  # no part is read past its stated size
                raise too_large()
        with (
            warnings.catch_warnings(action="ignore"),  # of styles and extensions that it does not know
            closing(openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False)) as book,
        ):
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in shown:
                sheet.reset_dimensions()  # some programs state too few rows
            cells = {sheet.title: islice(sheet.values, _LAST_ROW_OF_A_SHEET) for sheet in shown}
            return [Sheet(_clean(title), _rows(values)) for title, values in cells.items()]
    except Unreadable:
        raise
    except Exception as error:  # a damaged part can raise nearly anything
        raise _other_format() from error


def _delimited(content: bytes) -> Sheet:
    try:
        lines = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise _other_format() from None
    if _END in lines or re.match(r"\s*(<[?!]|<html|<table|%PDF|\{\\rtf)", lines, re.IGNORECASE):
        raise _other_format()
    lines = re.sub(r'^"?sep=.*', "", lines.replace("\r\n", "\n").replace("\r", "\n"), count=1)  # a hint for Excel
    try:
        separator = max(_SEPARATORS, key=lambda each: _separator_score(lines, each))
        return Sheet("", _rows(_records(lines, separator)), delimited=True)
    except csv.Error:
        raise _other_format() from None


def _separator_score(lines: str, separator: str) -> tuple[int, int]:
    """How many headings the separator reveals, and then how many of the first rows it splits."""
    top = list(islice(filter(None, _split(lines[:20_000], separator)), TOP_ROWS))
    known = [sum(headings.kind(cell) is not None for cell in row[:_MOST_COLUMNS]) for row in top]
    if separator == "," and [len(row) for row in top if headings.of_names(row[:_MOST_COLUMNS])] == [1]:
        return 0, -1  # under a lone heading, a comma stands between a surname and a name
    return max(known, default=0), sum(len(row) > 1 for row in top)


def _split(lines: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(StringIO(lines), delimiter=separator, skipinitialspace=True)


def _records(lines: str, separator: str) -> Iterator[list[str]]:
    for number, record in enumerate(_split(f"{lines}\n{_END}", separator), start=1):
        if record == [_END]:
            return
        if record and record[-1].endswith(_END):
            unclosed = _("Row %(row)s opens a quotation mark that is never closed. Remove it, and save the file again.")
            raise Unreadable(unclosed % {"row": number})
        yield record


def _rows(records: Iterable[Sequence[object]]) -> list[Row]:
    numbered = paced(enumerate(records, start=1))
    rows = (Row(number, tuple(map(_clean, record[:_MOST_COLUMNS]))) for number, record in numbered if record)
    return list(islice((row for row in rows if any(row.cells)), TOP_ROWS + MAX_ROWS + 1))


def _clean(value: object) -> str:
    if value is None or value == "":
        return ""
    words = text.clean(str(value).strip()[:_LONGEST_CELL]).replace("\N{ZERO WIDTH SPACE}", "").split()
    return unicodedata.normalize("NFC", " ".join(words))
