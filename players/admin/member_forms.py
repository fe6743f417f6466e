"""The member import's forms. The preview posts the list back in a hidden field, so the server stores no upload."""

import base64
from dataclasses import fields
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from players.members import files, layout
from players.members.layout import AS_WRITTEN, COLUMNS, NO_COLUMN, ORDERS, SURNAME_FIRST, Choices, Layout
from players.models import MAX_CLASS_NAME

_LABELS = {
    "encoding": _("Encoding"),
    "sheet": _("Sheet"),
    "first_row": _("First member"),
    "name_column": _("Name, or first name"),
    "surname_column": _("Surname"),
    "username_column": _("Username"),
    "circle_column": _("Class"),
    "name_order": _("Order of the names"),
}
_ENCODINGS = {
    "utf-8": _("UTF-8"),
    "windows-1250": _("Windows-1250: CSV from Excel in Central Europe"),
    "windows-1252": _("Windows-1252: CSV from Excel in Western Europe"),
    "utf-16": _("UTF-16: “Unicode Text” from Excel"),
}


class Upload(forms.Form):
    file = forms.FileField(
        label=_("Choose a file"),
        help_text=_("A workbook (.xlsx, .xls or .ods), or CSV."),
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


def is_another_list(posted: QueryDict) -> bool:
    """After a change of sheet or encoding, the other choices are dropped, as they were about other cells."""
    return source(posted.get("sheet", ""), posted.get("encoding", "")) != posted.get("shown_source")


def source(sheet: str, encoding: str) -> str:
    return f"{sheet}/{encoding}"


def layout_choices(posted: QueryDict) -> Choices:
    given: dict[str, Any] = {each.name: posted.get(each.name, "") for each in fields(Choices)}
    given["encoding"] = given["encoding"] if given["encoding"] in _ENCODINGS else ""
    if is_another_list(posted):
        return Choices(encoding=given["encoding"], sheet=given["sheet"])
    given["first_row"] = number(given["first_row"])
    given["name_order"] = given["name_order"] if given["name_order"] in ORDERS else ""
    return Choices(**given)


def number(typed: str) -> int | None:
    return int(typed) if typed.isdecimal() and len(typed) < 10 else None


class LayoutForm(forms.Form):
    """Shows how the list is read. It is never validated, and a field with nothing chosen is an open question."""

    def __init__(self, found: Layout) -> None:
        super().__init__(label_suffix="")
        self.found = found
        if not found.sheets:
            self._offer("encoding", list(_ENCODINGS.items()), found.choices.encoding or "utf-8")
        elif len(found.sheets) > 1:
            self._offer("sheet", [(name, name) for name in found.sheets], found.choices.sheet)
        self.source = source(*(self[name].initial if name in self.fields else "" for name in ("sheet", "encoding")))
        if found.rows:
            self._offer_rows_and_columns()

    def _offer_rows_and_columns(self) -> None:
        found = self.found
        rows = [*found.above, *found.rows[: files.TOP_ROWS]]
        self._offer("first_row", [(row.number, _row_label(row)) for row in rows], found.rows[0].number)
        columns = [
            (layout.letter(column), f"{layout.letter(column)}: {', '.join(cells[:4])[:50]}")
            for column, cells in found.samples().items()
        ]
        for role in COLUMNS:
            column = found.columns.get(role)
            without = [] if role == "name_column" else [(NO_COLUMN, gettext("No such column"))]
            self._offer(role, [*columns, *without], NO_COLUMN if column is None else layout.letter(column))
        if found.columns.get("name_column") is not None and found.columns.get("surname_column", 0) is None:
            orders = {AS_WRITTEN: _("Keep as written"), SURNAME_FIRST: _("Surname first: turn them round")}
            self._offer("name_order", list(orders.items()), found.name_order or AS_WRITTEN)
        self.fields["circle"] = forms.CharField(
            label=_("Class, if a row has none"),
            initial=files.clean(found.choices.circle),
            max_length=MAX_CLASS_NAME,
            required=False,
        )

    def _offer(self, name: str, choices: list[tuple[Any, Any]], chosen: object) -> None:
        question = self.found.questions.get(name, "")
        self.fields[name] = forms.ChoiceField(
            label=question or _LABELS[name],
            choices=[("", gettext("Choose…")), *choices] if question else choices,
            initial="" if question else chosen,
            widget=forms.Select({"class": "asked"} if question else {}),
        )


def _row_label(row: files.Row) -> str:
    return gettext("Row %(row)s: %(cells)s") % {"row": row.number, "cells": ", ".join(row.filled)[:50]}
