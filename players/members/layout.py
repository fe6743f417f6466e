"""Says which sheet, rows and columns hold the members: as the importer chose, or as certain headings say, or asks."""

from dataclasses import dataclass, field
from string import ascii_uppercase

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from players import classes
from players.members import files, headings
from players.members.files import Row, Unreadable
from players.members.headings import Kind
from vatra_service.common.pacing import paced

NO_COLUMN = "none"
MAX_CLASSES = 300
ORDERS = AS_WRITTEN, SURNAME_FIRST = "as-written", "surname-first"
COLUMNS = {
    "name_column": gettext_lazy("Which column has the name, or the first name if the surname is apart?"),
    "surname_column": gettext_lazy("Which column has the surname, if it is apart?"),
    "username_column": gettext_lazy("Which column has the username, if any?"),
    "circle_column": gettext_lazy("Which column has the class, if any?"),
}
_HEADINGS = {
    "name_column": (Kind.NAME, Kind.WHOLE_NAME, Kind.SURNAME_FIRST, Kind.PERSON),
    "surname_column": (Kind.SURNAME,),
    "username_column": (Kind.USERNAME,),
    "circle_column": (Kind.CLASS,),
}


@dataclass
class Choices:
    """An empty field has not been chosen. A column is a letter, a number or a heading."""

    encoding: str = ""
    sheet: str = ""
    first_row: int | None = None
    name_column: str = ""
    surname_column: str = ""
    username_column: str = ""
    circle_column: str = ""
    circle: str = ""  # the class of every row that names none
    name_order: str = ""


@dataclass
class Layout:
    choices: Choices
    sheets: list[str] = field(default_factory=list)  # text has none
    heading: Row | None = None
    kinds: dict[int, Kind] = field(default_factory=dict)  # of the heading's columns
    above: list[Row] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    columns: dict[str, int | None] = field(default_factory=dict)  # by the names in COLUMNS
    name_order: str = ""
    questions: dict[str, str] = field(default_factory=dict)  # by the field of `Choices` that would settle each

    def samples(self) -> dict[int, list[str]]:
        """The heading and the first cells of each column that has any."""
        rows = [*filter(None, [self.heading]), *self.rows[:50]]
        used = {column for row in rows for column, cell in enumerate(row.cells) if cell}
        return {column: [row.cell(column) for row in rows if row.cell(column)] for column in sorted(used)}

    def repeats_the_heading(self, row: Row) -> bool:
        """In any case or language, and whatever its other columns say."""
        naming = headings.of_names(self.kinds)
        may_do = any(headings.kinds([row.cell(column)]) for column in naming)  # so most rows' other cells go unread
        return may_do and headings.of_names(headings.kinds(row.cells)) == naming


def find(content: bytes, choices: Choices) -> Layout:
    if len(content) > files.MAX_BYTES:
        raise files.too_large()
    layout = Layout(choices)
    records = _records(layout, content)
    if not layout.questions:
        _find_start(layout, files.rows(records))
        if len(records) >= files.MOST_READ or len(layout.rows) > files.MAX_ROWS:
            raise Unreadable(_("A list may have at most %(most)s rows. Import it in parts.") % {"most": files.MAX_ROWS})
        _find_columns(layout)
        _find_order(layout)
    return layout


def letter(column: int) -> str:
    return (letter(column // 26 - 1) if column >= 26 else "") + ascii_uppercase[column % 26]


def _records(layout: Layout, content: bytes) -> list[files.Record]:
    if not content.startswith(files.WORKBOOK_STARTS):
        encoding = layout.choices.encoding or "utf-8"
        try:
            return files.delimited(content, encoding)
        except (ValueError, LookupError):
            asked = _("The file is not text in %(encoding)s. Which encoding is it? Croatian Excel uses windows-1250.")
            layout.questions["encoding"] = asked % {"encoding": files.clean(encoding)}
            return []
    sheets, wanted = files.sheets(content), layout.choices.sheet.casefold()
    layout.sheets = list(sheets)
    chosen = [records for name, records in sheets.items() if wanted in ("", name.casefold())]
    if sheets and len(chosen) != 1:
        asked = _("Which sheet has the members? The workbook has: %(names)s.")
        layout.questions["sheet"] = asked % {"names": ", ".join(sheets)[:300]}
    return chosen[0] if chosen else []


def _find_start(layout: Layout, rows: list[Row]) -> None:
    if not rows:
        raise Unreadable(_("The list is empty."))
    first, top = layout.choices.first_row or 0, rows[: files.TOP_ROWS]
    if first:
        top = [row for row in reversed(rows) if row.number < first][: files.TOP_ROWS]
    tests = (headings.are_certain, headings.name_someone)
    layout.heading = heading = next((row for test in tests for row in top if test(row.cells)), None)
    layout.kinds = headings.kinds(heading.cells if heading else ())
    first = first or (heading.number + 1 if heading else 0)
    layout.above = [row for row in rows if row.number < first]
    layout.rows = rows[len(layout.above) :]
    if not layout.rows:
        raise Unreadable(_("The list has no rows of members."))
    headed = (row for row in paced(layout.rows) if all(test(row.cells[:6]) for test in tests))
    if not first:
        asked = _("In which row is the first member? Row %(row)s, “%(cells)s”, may be a member, a title or headings.")
        layout.questions["first_row"] = asked % {"row": rows[0].number, "cells": ", ".join(rows[0].filled)[:60]}
    elif other := next((row for row in headed if not layout.repeats_the_heading(row)), None):
        asked = _("Row %(row)s has other headings. Begin below it, or import each part of the list by itself.")
        layout.questions["first_row"] = asked % {"row": other.number}


def _find_columns(layout: Layout) -> None:
    kinds, samples = layout.kinds, layout.samples()
    given = {role: _column(layout, choice) for role in COLUMNS if (choice := getattr(layout.choices, role))}
    free = [column for column in samples if column not in given.values()]
    for role, wanted in _HEADINGS.items():
        possible: list[int | None] = [column for column in free if kinds.get(column) in wanted]
        name = layout.columns.get("name_column")
        if role == "name_column" and len(samples) == 1 and kinds.get(*samples) is not Kind.SURNAME:
            possible = [*samples]
        elif role == "surname_column" and name in kinds and kinds[name] in (Kind.WHOLE_NAME, Kind.SURNAME_FIRST):
            possible = []
        elif role == "surname_column" and not possible and _mostly_one_word(layout.rows, name):
            # First names alone, so a column that we do not know may have the surnames.
            possible = [None, *(each for each in free if each not in (name, *kinds) and samples[each][-1][0].isalpha())]
        if role in given or len(possible) == 1 or not (possible or role == "name_column"):
            layout.columns[role] = given.get(role, possible[0] if possible else None)
        else:
            layout.questions[role] = str(COLUMNS[role])
    chosen = [each for role, each in layout.columns.items() if each is not None and role != "username_column"]
    if len(set(chosen)) < len(chosen) or layout.columns.get("name_column", 0) is None:
        layout.questions["name_column"] = _("Choose a column for the name, and use no column twice.")
    if len({classes.key(row.cell(layout.columns.get("circle_column"))) for row in layout.rows} - {""}) > MAX_CLASSES:
        asked = _("A list may have at most %(most)s classes. Which column has the class, if any?")
        layout.questions["circle_column"] = asked % {"most": MAX_CLASSES}


def _mostly_one_word(rows: list[Row], column: int | None) -> bool:
    names = [row.cell(column) for row in rows if row.cell(column)]
    return bool(names) and 2 * sum(" " not in name for name in names) >= len(names)


def _column(layout: Layout, choice: str) -> int | None:
    if choice == NO_COLUMN:
        return None
    columns = range(max(len(row.cells) for row in (*layout.above, *layout.rows)))
    above = layout.heading or (layout.above or layout.rows[:1])[-1]
    by_position = (column for column in columns if choice.upper() in (letter(column), str(column + 1)))
    for column in (*by_position, *(column for column in columns if above.cell(column).lower() == choice.lower())):
        return column
    raise Unreadable(_("The list has no column “%(column)s”.") % {"column": choice})


def _find_order(layout: Layout) -> None:
    column = layout.columns.get("name_column")
    if column is None or layout.columns.get("surname_column") is not None:
        return
    by_heading = SURNAME_FIRST if layout.kinds.get(column) is Kind.SURNAME_FIRST else ""
    layout.name_order = layout.choices.name_order or by_heading
    if not layout.name_order and (row := next((row for row in layout.rows if "," in row.cell(column)), None)):
        asked = _("Does the surname come first, as it may in “%(name)s” in row %(row)s?")
        layout.questions["name_order"] = asked % {"name": row.cell(column), "row": row.number}
