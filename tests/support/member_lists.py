"""Member lists as files, and the command that imports them."""

import csv
import zipfile
from io import BytesIO, StringIO

import openpyxl
from django.core.management import call_command
from openpyxl.styles import Font

CLEAN = "First name,Surname,Class\nŽuna,Zelena,5a\nČešljugar,Šareni,6b\nŽuna,Zelena,7a\n"
LAST_ROW = 2**20


def importing_in(folder):
    """A function that imports a list, and returns the printed rows. What else the command said is in its `said`."""

    def run(content, *flags):
        (file := folder / "list").write_bytes(content.encode() if isinstance(content, str) else content)
        call_command("import_members", file, *flags, stdout=(printed := StringIO()), stderr=(said := StringIO()))
        run.said = said.getvalue()
        heading, *rows = csv.reader(StringIO(printed.getvalue()))
        assert heading == ["display_name", "username", "code"]
        return rows

    return run


def people(rows):
    return [(name, username) for name, username, _ in rows]


def with_codes(rows):
    return [username for _, username, code in rows if code]


def workbook(change=None, /, **sheets):
    """`change` is given each sheet, once it is filled."""
    book, saved = openpyxl.Workbook(), BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
        if change:
            change(sheet)
    book.save(saved)
    return saved.getvalue()


def rewritten(content, replacements):
    """An archive, with these bytes replaced in each of its parts."""
    with (
        zipfile.ZipFile(BytesIO(content)) as original,
        zipfile.ZipFile(saved := BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed,
    ):
        for name in original.namelist():
            part = original.read(name)
            for old, new in replacements.items():
                part = part.replace(old, new)
            packed.writestr(name, part)
    return saved.getvalue()


def attendance():
    """800 members by 80 columns, which unpack to over 2 MB."""
    marks = ([f"Kos Crni{row}", *("x" if (row * day) % 7 else "-" for day in range(79))] for row in range(800))
    return workbook(list=[["Name", *(f"Week {day}" for day in range(79))], *marks])


def formatted_to_the_last_row():
    """200 sheets, of which the first has one member."""

    def change(sheet):
        sheet.cell(LAST_ROW, 1).font = Font(bold=True)

    return workbook(change, list=[["Name"], ["Kos Crni"]], **{f"s{number}": [] for number in range(199)})
