"""A program that is given a workbook, and prints its visible sheets as JSON.

Calamine gives memory to every cell between a sheet's corners, and aborts when there is none. A tiny file can ask for
gigabytes, and could end the server if it were not read in a process of its own.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO, StringIO
from itertools import islice
from xml.etree.ElementTree import fromstring, iterparse
from zipfile import ZipFile

import xlrd
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

_LIMITS = {"RLIMIT_CORE": 0, "RLIMIT_CPU": 4, "RLIMIT_AS": 2**29}  # in seconds and bytes
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ERROR = "#N/A"


@dataclass
class Marks:
    """What calamine does not tell of a sheet. Rows and columns count from 0."""

    hidden: set[int] = field(default_factory=set)
    uncalculated: list[tuple[int, int]] = field(default_factory=list)
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = field(default_factory=list)


def read(content: bytes, most_rows: int, most_columns: int) -> dict[str, list[tuple[int, list[str], bool]]]:
    """Each sheet's rows that have cells: the number, the cells, and whether it is hidden."""
    book, sheets = CalamineWorkbook.from_filelike(BytesIO(content)), {}
    archive = ZipFile(BytesIO(content)) if content.startswith(b"PK") else None
    is_ods = archive is not None and "content.xml" in archive.namelist()
    marked = _xls_marks(content) if archive is None else _ods_marks(archive) if is_ods else _xlsx_marks(archive)
    for each in book.sheets_metadata:
        if each.visible != SheetVisibleEnum.Visible or each.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet, marks = book.get_sheet_by_name(each.name, load_merged_cells=not is_ods), marked[each.name]
        cells: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        filled = ((at, row) for at, row in enumerate(cells) if any(row))
        rows = defaultdict(dict, {at: dict(enumerate(map(_text, row))) for at, row in islice(filled, most_rows)})
        for row, column in marks.uncalculated:
            rows[row][column] = _ERROR
        for (top, left), (bottom, _) in marks.merged if is_ods else sheet.merged_cell_ranges:
            for row in filter(rows.__contains__, range(top + 1, bottom + 1)):
                rows[row][left] = rows.get(top, {}).get(left, "")
        sheets[each.name] = [
            (at + 1, [row.get(column, "") for column in range(min(max(row) + 1, most_columns))], at in marks.hidden)
            for at, row in sorted(rows.items())
        ]
    return sheets


def _text(value: object) -> str:
    return _ERROR if isinstance(value, CellError) else f"{value:.15g}" if isinstance(value, float) else str(value)


def _xlsx_marks(archive: ZipFile) -> dict[str, Marks]:
    parts = {each.get("Id"): each.attrib["Target"] for each in fromstring(archive.read("xl/_rels/workbook.xml.rels"))}
    marked: dict[str, Marks] = defaultdict(Marks)
    for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        part = next(parts[value] for key, value in sheet.items() if key.endswith("}id"))
        marks, at = marked[sheet.attrib["name"]], -1
        for _, row in iterparse(archive.open(part[1:] if part.startswith("/") else f"xl/{part}")):
            if row.tag.endswith("}row"):
                at, namespace = int(row.get("r", at + 2)) - 1, row.tag.removesuffix("row")
                if row.get("hidden") in ("1", "true"):
                    marks.hidden.add(at)
                for position, cell in enumerate(row):
                    is_a_formula = cell.find(f"{namespace}f") is not None
                    if is_a_formula and not cell.findtext(f"{namespace}v") and cell.get("t") != "str":
                        letters = cell.get("r", "").rstrip("0123456789")
                        number = sum(26**power * (ord(each) - 64) for power, each in enumerate(reversed(letters)))
                        marks.uncalculated.append((at, number - 1 if letters else position))
                row.clear()
    return marked


def _ods_marks(archive: ZipFile) -> dict[str, Marks]:
    marked: dict[str, Marks] = defaultdict(Marks)
    for sheet in fromstring(archive.read("content.xml")).iter(f"{_ODS}table"):
        marks, at = marked[sheet.get(f"{_ODS}name", "")], 0
        for row in sheet.iter(f"{_ODS}table-row"):
            repeated, column = int(row.get(f"{_ODS}number-rows-repeated", 1)), 0
            if row.get(f"{_ODS}visibility", "visible") != "visible":
                marks.hidden.update(range(at, at + repeated))
            for cell in row:
                if spanned := cell.get(f"{_ODS}number-rows-spanned"):
                    marks.merged.append(((at, column), (at + int(spanned) - 1, column)))
                column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
            at += repeated
    return marked


def _xls_marks(content: bytes) -> dict[str, Marks]:
    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=StringIO())
    return {sheet.name: Marks({at for at, row in sheet.rowinfo_map.items() if row.hidden}) for sheet in book.sheets()}


if __name__ == "__main__":
    with suppress(ImportError, ValueError):  # Windows has no such limits, and macOS none for memory
        import resource

        for name, most in _LIMITS.items():
            resource.setrlimit(getattr(resource, name), (most, most))
    print(json.dumps(read(sys.stdin.buffer.read(), *map(int, sys.argv[1:]))))
