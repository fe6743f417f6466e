"""The member import's forms. The preview posts the list back in a hidden field, so the server stores no upload."""

import base64
from dataclasses import fields
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from players.members import files, layout
from players.members.layout import COLUMNS, NO_COLUMN, Layout, LayoutChoices, Order
from players.members.matching import DIFFERENT, NAMESAKE, SAME, Plan

_MOST_ASKED_SINGLY = 200  # Django refuses a form with over 1,000 fields
_LABELS = {
    "sheet": _("Sheet"),
    "first_row": _("First member"),
    "name_column": _("Name, or first name"),
    "surname_column": _("Surname"),
    "username_column": _("Username"),
    "name_order": _("Order of the names"),
}


class Upload(forms.Form):
    file = forms.FileField(
        label=_("Choose a file"),
        help_text=_("An Excel workbook (.xlsx), or CSV in UTF-8."),
        required=False,
        allow_empty_file=True,
        widget=forms.FileInput({"data-most": files.MAX_BYTES}),
    )
    cells = forms.CharField(
        label=_("Or paste the cells"),
        help_text=_("Copy them from your spreadsheet, with their headings. Or type one name on each line."),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "data-most": files.MAX_BYTES}),
    )

    def clean(self) -> None:
        file, cells = self.cleaned_data.get("file"), self.cleaned_data.get("cells", "")
        if bool(file) == bool(cells.strip()):
            raise forms.ValidationError(gettext("Either choose a file or paste the cells."))
        self.content: bytes = file.read(files.MAX_BYTES + 1) if file else cells.encode()


def pack(content: bytes) -> str:
    return base64.b64encode(content).decode()


def unpack(packed: str) -> bytes:
    try:
        return base64.b64decode(packed)
    except ValueError:
        return b""


def layout_choices(posted: QueryDict) -> LayoutChoices:
    """When staff choose another sheet, their other choices are dropped, as those were about the old sheet."""
    if posted.get("sheet", "") != posted.get("shown_sheet", ""):
        return LayoutChoices(sheet=posted.get("sheet", ""))
    given: dict[str, Any] = {each.name: posted.get(each.name, "") for each in fields(LayoutChoices)}
    given["first_row"] = _number(given["first_row"])
    given["name_order"] = given["name_order"] if given["name_order"] in list(Order) else ""
    return LayoutChoices(**given)


def choices_by_row(posted: QueryDict) -> dict[int, str]:
    if posted.get("sheet", "") != posted.get("shown_sheet", ""):
        return {}
    rows = {name: _number(name.removeprefix("row-")) for name in posted if name.startswith("row-")}
    return {row: posted.get(name, "") for name, row in rows.items() if row}


def _number(typed: str) -> int | None:
    return int(typed) if typed.isdecimal() and len(typed) < 10 else None


class LayoutForm(forms.Form):
    """Shows how the list is read. It is never validated, and a field with nothing chosen is an open question."""

    def __init__(self, found: Layout) -> None:
        super().__init__(label_suffix="")
        self.found = found
        if len(found.sheets) > 1:
            self._offer("sheet", [(sheet.name,) * 2 for sheet in found.sheets], found.sheet and found.sheet.name)
        if found.sheet is None:
            return
        rows = [(row.number, _row_label(row)) for row in found.sheet.rows[: files.TOP_ROWS + 1]]
        self._offer("first_row", rows, found.first_row)
        columns = [
            (layout.letter(column), self._column_label(column, cells)) for column, cells in found.samples().items()
        ]
        for role in COLUMNS:
            column = found.columns.get(role)
            chosen = NO_COLUMN if column is None else layout.letter(column)
            self._offer(role, [*columns, (NO_COLUMN, gettext("No such column"))], chosen)
        if found.name_order or "name_order" in found.questions:
            orders = {Order.AS_WRITTEN: _("Keep as written"), Order.SURNAME_FIRST: _("Surname first: turn them round")}
            self._offer("name_order", list(orders.items()), found.name_order)

    def _offer(self, name: str, choices: list[tuple[Any, Any]], chosen: object) -> None:
        question = self.found.questions.get(name, "")
        self.fields[name] = forms.ChoiceField(
            label=question or _LABELS[name],
            choices=[("", gettext("Choose…")), *choices] if question else choices,
            initial="" if question else chosen,
            widget=forms.Select({"class": "asked"} if question else {}),
        )

    def _column_label(self, column: int, cells: list[str]) -> str:
        heading = self.found.heading.cell(column) if self.found.heading else ""
        return f"{layout.letter(column)}: {', '.join(filter(None, [heading, *cells[:3]]))[:50]}"


def _row_label(row: files.Row) -> str:
    return gettext("Row %(row)s: %(cells)s") % {"row": row.number, "cells": ", ".join(row.filled)[:50]}


class PossibleMatches(forms.Form):
    """Asks, for each row that resembles an account, whether they are the same person."""

    def __init__(self, plan: Plan, for_the_rest: str) -> None:
        super().__init__(label_suffix="")
        for candidate, accounts, chosen in plan.possible_matches[:_MOST_ASKED_SINGLY]:
            same = gettext("The same person as %(name)s (%(username)s)")
            choices = [
                (each.username, same % {"name": each.display_name, "username": each.username}) for each in accounts
            ]
            label = _row_label(files.Row(candidate.row, (candidate.name, candidate.username)))
            choices.append((NAMESAKE if chosen == NAMESAKE else DIFFERENT, gettext("Someone else")))
            self._ask(f"row-{candidate.row}", label, choices, chosen)
        if len(plan.unresolved_matches) > 1 or len(plan.possible_matches) > _MOST_ASKED_SINGLY:
            choices = [(SAME, gettext("The same people")), (DIFFERENT, gettext("Other people"))]
            self._ask("rest", gettext("All who have no answer above"), choices, for_the_rest)

    def _ask(self, name: str, label: str, choices: list[tuple[str, str]], chosen: str) -> None:
        self.fields[name] = forms.ChoiceField(
            label=label, choices=choices, initial=chosen, required=False, widget=forms.RadioSelect
        )
