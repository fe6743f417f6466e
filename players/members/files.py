"""A workbook or delimited text, as rows of clean cells."""

import csv
import json
import re
import subprocess
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from django.utils.translation import gettext as _

from players.members import headings
from vatra_service.common import text
from vatra_service.common.pacing import paced

MAX_BYTES = 2_000_000
MAX_ROWS = 5000
TOP_ROWS = 30  # among which the headings are looked for
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MOST_READ = TOP_ROWS + MAX_ROWS + 1
_MOST_COLUMNS = 100
_LONGEST_CELL = 200
_SEPARATORS = "\t;,"  # the first is the least likely to be part of a cell
_END = "\0"  # added as a last line. If it ends up inside a cell, a quotation mark was never closed

Record = tuple[int, list[str], bool]  # a `Row` before its cells are cleaned


class Unreadable(Exception):
    """Says what is wrong with a whole list, and what to do about it."""


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: tuple[str, ...]
    hidden: bool = False

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def too_large() -> Unreadable:
    return Unreadable(_("A list may have at most 2 MB. Copy just the names to a new file."))


def _other_format() -> Unreadable:
    return Unreadable(_("This file is damaged, has a password, or is not a list. Open it, and save it as .xlsx."))


def sheets(content: bytes) -> dict[str, list[Record]]:
    """A workbook's visible sheets that have anything in them."""
    program = [sys.executable, "-P", str(Path(__file__).with_name("workbook.py")), str(MOST_READ), str(_MOST_COLUMNS)]
    too_much = _("This workbook is too large to read, or has a cell far from the rest. Copy the names to a new file.")
    try:
        done = subprocess.run(program, input=content, capture_output=True, timeout=30)
    except subprocess.TimeoutExpired:
        raise Unreadable(too_much) from None
    if done.returncode:
        at_a_limit = done.returncode < 0 or re.search(rb"MemoryError|limit exceeded", done.stderr)
        raise Unreadable(too_much) if at_a_limit else _other_format()
    return {clean(name): records for name, records in json.loads(done.stdout).items() if records}


def delimited(content: bytes, encoding: str) -> list[Record]:
    """Raises a `UnicodeError` if the text is not in that encoding."""
    if re.match(rb"\s*(<[?!]|<html|<table|%PDF|\{\\rtf|\x89PNG|\xff\xd8)", content, re.IGNORECASE):
        raise _other_format()
    lines = content.decode(encoding).removeprefix("\ufeff")
    if _END in lines:
        raise UnicodeError
    lines = re.sub(r'^"?sep=.*', "", lines.replace("\r\n", "\n").replace("\r", "\n"), count=1)  # a hint for Excel
    try:
        separator = max(_SEPARATORS, key=lambda each: _separator_score(lines, each))
        return list(islice(_records(lines, separator), MOST_READ))
    except csv.Error:
        raise _other_format() from None


def _separator_score(lines: str, separator: str) -> tuple[int, int]:
    """How many headings the separator reveals, and then how many of the first rows it splits."""
    top = list(islice(filter(None, _split(lines[:20_000], separator)), TOP_ROWS))
    if separator == "," and [len(row) for row in top if headings.name_someone(row[:_MOST_COLUMNS])] == [1]:
        return 0, -1  # under a lone heading, a comma stands between a surname and a name
    return max((len(headings.kinds(row[:_MOST_COLUMNS])) for row in top), default=0), sum(len(row) > 1 for row in top)


def _split(lines: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(StringIO(lines), delimiter=separator, skipinitialspace=True)


def _records(lines: str, separator: str) -> Iterator[Record]:
    for number, record in paced(enumerate(_split(f"{lines}\n{_END}", separator), start=1)):
        if record == [_END]:
            return
        if record and record[-1].endswith(_END):
            unclosed = _("Row %(row)s opens a quotation mark that is never closed. Remove it, and save the file again.")
            raise Unreadable(unclosed % {"row": number})
        if any(map(str.strip, record)):
            yield number, record[:_MOST_COLUMNS], False


def rows(records: Iterable[Record]) -> list[Row]:
    cleaned = (Row(number, tuple(map(clean, cells)), hidden) for number, cells, hidden in paced(records))
    return [row for row in cleaned if any(row.cells)]


def clean(cell: str) -> str:
    if len(cell) < _LONGEST_CELL and cell.isascii() and (cell.isalnum() or not cell):
        return cell
    cell = re.sub(r"_x00[01][0-9A-F]_", " ", cell.strip()[:_LONGEST_CELL])  # how Excel writes a line break or a tab
    return unicodedata.normalize("NFC", " ".join(text.clean(cell).replace("\N{ZERO WIDTH SPACE}", "").split()))
