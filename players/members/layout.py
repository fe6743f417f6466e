"""Finds a list's sheet, first row and columns, from the importer's choices or the cells, and asks what is unclear."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from string import ascii_uppercase

from django.utils.translation import gettext as _

from players.members import files, headings
from players.members.files import Row, Sheet, Unreadable
from players.members.headings import Kind

NO_COLUMN = "none"
COLUMNS = ("name_column", "surname_column", "username_column")
_SAMPLED = 50
_NOTES = ("read me", "readme", "notes", "info", "about", "instructions", "upute", "napomene", "bilješke")


class Order(StrEnum):
    AS_WRITTEN = "as-written"
    SURNAME_FIRST = "surname-first"


@dataclass(frozen=True)
class LayoutChoices:
    """What the importer has chosen. An empty field has not been chosen. A column is a letter, a number or a heading."""

    sheet: str = ""
    first_row: int | None = None
    name_column: str = ""
    surname_column: str = ""
    username_column: str = ""
    name_order: str = ""


@dataclass
class Layout:
    sheets: list[Sheet]
    sheet: Sheet | None = None
    heading: Row | None = None
    first_row: int | None = None
    columns: dict[str, int | None] = field(default_factory=dict)  # by the names in COLUMNS
    name_order: Order | None = None
    questions: dict[str, str] = field(default_factory=dict)  # by the field of `LayoutChoices` that would settle each

    @property
    def rows(self) -> list[Row]:
        return [row for row in self.sheet.rows if row.number >= (self.first_row or 0)] if self.sheet else []

    @property
    def rows_above(self) -> list[Row]:
        return [row for row in self.sheet.rows if row.number < (self.first_row or 0)] if self.sheet else []

    def samples(self) -> dict[int, list[str]]:
        """The first cells of each column that has any, or a heading."""
        rows = self.rows[:_SAMPLED]
        with_heading = [*rows, self.heading] if self.heading else rows
        used = {column for row in with_heading for column, cell in enumerate(row.cells) if cell}
        return {column: [row.cell(column) for row in rows if row.cell(column)] for column in sorted(used)}


def find(sheets: list[Sheet], choices: LayoutChoices) -> Layout:
    layout = Layout(sheets)
    layout.sheet = _sheet(sheets, choices.sheet)
    if layout.sheet is None:
        names = ", ".join(sheet.name for sheet in sheets)
        layout.questions["sheet"] = _("Which sheet has the members? The workbook has: %(names)s.") % {"names": names}
        return layout
    _find_start(layout, layout.sheet.rows, choices.first_row)
    cut_short = len(layout.sheet.rows) > files.TOP_ROWS + files.MAX_ROWS
    if cut_short or (layout.first_row and len(layout.rows) > files.MAX_ROWS):
        raise files.too_long()
    if not layout.rows:
        raise Unreadable(_("The list has no rows of members."))
    _require_one_kind_of_heading(layout, start_was_given=bool(choices.first_row))
    _find_columns(layout, choices)
    _find_order(layout, choices.name_order)
    return layout


def repeats(heading: Row, row: Row) -> bool:
    """Whether the row is the heading again, in any case or language, and whatever its other columns say."""
    if [cell.casefold() for cell in row.filled] == [cell.casefold() for cell in heading.filled]:
        return True
    return _is_a_heading(row) and headings.of_names(row.cells) == headings.of_names(heading.cells)


def letter(column: int) -> str:
    return (letter(column // 26 - 1) if column >= 26 else "") + ascii_uppercase[column % 26]


def _sheet(sheets: list[Sheet], choice: str) -> Sheet | None:
    if choice and not sheets[0].delimited:
        return next((sheet for sheet in sheets if sheet.name.casefold() == choice.casefold()), None)
    lists = [sheet for sheet in sheets if not _is_notes(sheet)] or sheets
    return lists[0] if len(lists) == 1 else None


def _is_notes(sheet: Sheet) -> bool:
    """Whether the sheet is named like a page of notes, and has no heading of names."""
    has_names = any(headings.of_names(row.cells) for row in sheet.rows[: files.TOP_ROWS])
    return sheet.name.casefold() in _NOTES and not has_names


def _find_start(layout: Layout, rows: list[Row], choice: int | None) -> None:
    top = [row for row in rows[: files.TOP_ROWS] if choice is None or row.number < choice]
    layout.heading = _heading(top, widest=max(len(row.filled) for row in rows[: files.TOP_ROWS]))
    if choice:
        layout.first_row = choice
    elif layout.heading:
        layout.first_row = next((row.number for row in rows if row.number > layout.heading.number), rows[-1].number + 1)
    elif len(rows) > 1 and _are_alike(rows[0], rows[1]):
        layout.first_row = rows[0].number
    else:
        unknown = _("In which row is the first member? Row %(row)s, “%(cells)s”, may be a member, a title or headings.")
        layout.questions["first_row"] = unknown % {"row": rows[0].number, "cells": ", ".join(rows[0].filled)[:60]}


def _heading(top: list[Row], widest: int) -> Row | None:
    """Headings may be repeated further down, and a title above them may have one of their words."""
    if sure := [row for row in top if headings.of_names(row.cells)]:
        best = max(sure, key=lambda row: (len(headings.of_names(row.cells)), len(row.filled), row.number))
        return next(row for row in sure if repeats(best, row))
    for row in top:
        kinds = [headings.kind(cell) for cell in row.filled if any(map(str.isalpha, cell))]
        if Kind.PERSON in kinds and all(kinds) and len(row.filled) == widest:
            return row
    return None


def _is_a_heading(row: Row) -> bool:
    may_be = any(map(headings.kind, row.filled[:3]))  # a quick test, so that a long list's other cells go unread
    return may_be and headings.are_surely_headings(row.filled)


def _require_one_kind_of_heading(layout: Layout, start_was_given: bool) -> None:
    """With two kinds of heading, we would skip members as a title, or read their names from the wrong columns."""
    if (heading := layout.heading) is None:
        return
    above_members = [] if start_was_given else [row for row in layout.rows_above if row.number < heading.number][:-1]
    for row in (*above_members, *layout.rows):
        if _is_a_heading(row) and not repeats(heading, row):
            differ = _("Rows %(one)s and %(other)s have different headings. Import each part of the list by itself.")
            raise Unreadable(differ % dict(zip(("one", "other"), sorted((heading.number, row.number)), strict=True)))


def _are_alike(first: Row, second: Row) -> bool:
    """Whether both have a class, a date or a number in one column, as no title or heading would."""
    shapes = [[re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", cell)) for cell in row.cells] for row in (first, second)]
    shared = any(one == other and one.startswith("0") for one, other in zip(*shapes, strict=False))
    return shared and len(first.filled) == len(second.filled) > 1


def _find_columns(layout: Layout, choices: LayoutChoices) -> None:
    possible = _by_heading(layout) if layout.heading else _by_content(layout)
    given = {role: choice for role in COLUMNS if (choice := getattr(choices, role))}
    layout.columns = {role: _column(layout, choice) for role, choice in given.items()}
    taken = set(layout.columns.values())
    asking = {
        "name_column": _("Which column has the name, or the first name if the surname is apart?"),
        "surname_column": _("Which column has the surname, if it is apart?"),
        "username_column": _("Which column has the username, if any?"),
    }
    for role in COLUMNS:
        left = [column for column in possible[role] if column is None or column not in taken]
        if role in given:
            continue
        if len(left) > 1 or (not left and role == "name_column"):
            layout.questions[role] = asking[role]
        else:
            layout.columns[role] = left[0] if left else None
    chosen = [column for column in layout.columns.values() if column is not None]
    if len(set(chosen)) < len(chosen) or not (chosen or layout.questions.keys() & set(COLUMNS)):
        twice = _("Choose a column for the name, and use no column twice.")
        layout.questions["name_column"] = twice if chosen else asking["name_column"]


def _by_heading(layout: Layout) -> dict[str, list[int | None]]:
    """The columns that each role could have. None stands for having none."""
    assert layout.heading
    kinds = [headings.kind(cell) for cell in layout.heading.cells]

    in_use = {column for row in layout.rows for column, cell in enumerate(row.cells) if cell}

    def under(*wanted: Kind) -> list[int | None]:
        return [column for column, kind in enumerate(kinds) if kind in wanted and column in in_use]

    names, surnames = under(Kind.NAME), under(Kind.SURNAME)
    unknown: list[int | None] = [
        column for column in _text_columns(layout) if not headings.kind(layout.heading.cell(column))
    ]
    whole = under(Kind.WHOLE_NAME, Kind.SURNAME_FIRST)
    if shown := under(Kind.DISPLAY_NAME):
        names, surnames = shown, []
    elif whole and not (names and surnames):
        names, surnames = whole, []
    elif not names:
        # Usernames alone will do for names. Surnames alone, or a heading that we do not know, are asked about.
        names = under(Kind.PERSON) or ([] if surnames else [*unknown, None])
    elif not surnames and not any(" " in cell for cell in layout.samples()[names[0] or 0]):
        surnames = [*unknown, None]  # first names alone, so a heading that we do not know may mean the surname
    return dict(zip(COLUMNS, (names, surnames, under(Kind.USERNAME)), strict=True))


def _by_content(layout: Layout) -> dict[str, list[int | None]]:
    text_columns: list[int | None] = [*_text_columns(layout)]
    return dict(zip(COLUMNS, (text_columns, [*text_columns, None] if len(text_columns) > 1 else [], []), strict=True))


def _text_columns(layout: Layout) -> list[int]:
    """The columns that could hold names. Most of a class's, a date's or an address's cells could not."""
    return [
        column
        for column, cells in layout.samples().items()
        if 2 * sum(bool(re.fullmatch(r"[^\W\d][^\d@]+", cell)) for cell in cells) > len(cells)
    ]


def _column(layout: Layout, choice: str) -> int | None:
    if choice == NO_COLUMN:
        return None
    columns = range(max(len(row.cells) for row in (*layout.rows_above, *layout.rows)))
    by_position = (column for column in columns if choice.upper() in (letter(column), str(column + 1)))
    above = layout.heading or (layout.rows_above or layout.rows[:1])[-1]
    by_heading = (column for column, cell in enumerate(above.cells) if cell.casefold() == choice.casefold())
    for column in (*by_position, *by_heading):
        return column
    raise Unreadable(_("The list has no column “%(column)s”.") % {"column": choice})


def _find_order(layout: Layout, choice: str) -> None:
    column = layout.columns.get("name_column")
    if column is None or layout.columns.get("surname_column") is not None:
        return
    kind = headings.kind(layout.heading.cell(column)) if layout.heading else None
    with_a_comma = next((row for row in layout.rows if "," in row.cell(column)), None)
    if choice:
        layout.name_order = Order(choice)
    elif kind is Kind.SURNAME_FIRST:
        layout.name_order = Order.SURNAME_FIRST
    elif with_a_comma and kind is not Kind.DISPLAY_NAME:
        unknown = _("Does the surname come first, as it may in “%(name)s” in row %(row)s?")
        layout.questions["name_order"] = unknown % {"name": with_a_comma.cell(column), "row": with_a_comma.number}
    else:
        layout.name_order = Order.AS_WRITTEN
