"""Reads each row of a list as a person, and flags those that cannot be imported or may not be people."""

import re
from collections import Counter
from dataclasses import dataclass

from django.utils.translation import gettext as _

from players import classes
from players.members import files, names
from players.members.layout import COLUMNS, SURNAME_FIRST, Layout
from players.models import MAX_CLASS_NAME, MAX_DISPLAY_NAME, USERNAME_PATTERN, USERNAME_RULE
from players.reserved_names import RESERVED, is_reserved
from vatra_service.common.pacing import paced

_NOTE_WORDS = "total|sum|count|class|group|list|juniors|seniors|ukupno|zbroj|razred|grupa|lista|popis|juniori|seniori"


@dataclass
class Candidate:
    row: files.Row
    name: str
    username: str  # empty unless the list gives one
    class_name: str
    fault: str = ""  # why it cannot be imported
    doubtful: bool = False  # it may be a heading, a note or half a name
    repeats: "Candidate | None" = None  # an earlier row of its class, whose name is loosely the same


def read(layout: Layout) -> list[Candidate]:
    listed = [_candidate(row, layout) for row in paced(layout.rows) if not _is_filler(row, layout)]
    counts = Counter(oddity for each in paced(listed) for oddity in _oddities(each))
    first: dict[tuple[str, str], Candidate] = {}
    for each in paced(listed):
        each.fault = _fault(each, layout)
        if not (each.username or each.row.hidden):  # a username shows that a row is one person's
            is_odd = any(2 * counts[oddity] < len(listed) for oddity in _oddities(each))
            each.doubtful |= is_odd or bool(re.search(rf"^#|: |:$|\b({_NOTE_WORDS})\b", each.name.lower()))
            spellings = each.name, names.loosely(each.name)
            earliest = [first.setdefault((name, classes.key(each.class_name)), each) for name in spellings]
            each.repeats = next((other for other in earliest if other is not each), None)
    return listed


def _is_filler(row: files.Row, layout: Layout) -> bool:
    """Whether the row is a repeat of the headings, a ruled line, or a running number with no name beside it."""
    ruled = r"[-=_` ]+" if any(map(row.cell, layout.columns.values())) else r"[-=_` ]+|\d+\.?"
    return bool(re.fullmatch(ruled, " ".join(row.filled))) or layout.repeats_the_heading(row)


def _candidate(row: files.Row, layout: Layout) -> Candidate:
    *numbered, username, class_name = (row.cell(layout.columns[role]) for role in COLUMNS)
    name, surname = (re.sub(r"^\d+[.)] ?", "", cell) for cell in numbered)
    is_half = layout.columns["surname_column"] is not None and not (name and surname)
    parts = name.split(",") if "," in name else name.split()
    if layout.name_order == SURNAME_FIRST and len(parts) == 2:  # with more, nothing tells where the surname ends
        surname, name = (part.strip() for part in parts)
    class_name = class_name if classes.key(class_name) else files.clean(layout.choices.circle)
    return Candidate(row, f"{name} {surname}".strip(), "" if "@" in username else username, class_name, "", is_half)


def _oddities(each: Candidate) -> list[int]:
    """What marks a subheading, unless most rows are like that: one cell, one word, a digit, or a small last word."""
    words = each.name.split(" ")
    found = len(each.row.filled) == 1, len(words) == 1, re.search(r"\d", each.name), words[-1].islower()
    return [oddity for oddity, applies in enumerate(found) if applies]


def _fault(each: Candidate, layout: Layout) -> str:
    if re.search(r"#[A-Z/0]+[!?]|#N/A", f"{each.name} {each.username} {each.class_name}"):
        return _("A formula has an error, or no stored value. Open the list in your spreadsheet, and save it again.")
    if not any(map(str.isalpha, each.name)) or "@" in each.name:
        return _("It has no name.")
    if re.search(r"\ufffd|\?\w|\w\?", each.name):
        return _("A letter of the name was lost. Type it again, and save the list as .xlsx or “CSV UTF-8”.")
    if len(each.name) > MAX_DISPLAY_NAME:
        return _("The name is longer than %(most)s characters.") % {"most": MAX_DISPLAY_NAME}
    if len(each.class_name) > MAX_CLASS_NAME:
        return _("The class is longer than %(most)s characters.") % {"most": MAX_CLASS_NAME}
    if layout.heading and not layout.sheets and any(each.row.cells[len(layout.heading.cells) :]):
        return _("It has more cells than there are headings. Put quotation marks around a cell that has a comma.")
    if each.username and not re.fullmatch(USERNAME_PATTERN, each.username):
        return _("The username is not allowed. %(rule)s") % {"rule": USERNAME_RULE}
    return str(RESERVED) if is_reserved(each.name) else ""
