"""How `manage.py import_members` reads a list, which is as the admin does."""

import csv
from datetime import date
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError

from players.members import files, layout
from players.models import Player
from tests.support import member_lists
from tests.support.member_lists import CLEAN, importing_in, people, rewritten, with_codes, workbook

pytestmark = pytest.mark.django_db

FLOCK = [("Žuna Zelena", "zuna-zelena"), ("Češljugar Šareni", "cesljugar-sareni"), ("Žuna Zelena", "zuna-zelena-2")]
ROWS = list(csv.reader(StringIO(CLEAN)))


@pytest.fixture
def run(tmp_path):
    return importing_in(tmp_path)


def test_each_member_signs_in_with_their_code_and_may_choose_a_password(run, api):
    rows = run(CLEAN)

    assert people(rows) == FLOCK
    for _, username, code in rows:
        session = api.post("/tokens", {"code": code}).ok
        assert (session["player"]["username"], session["may_set_password"]) == (username, True)
    assert not any(player.has_usable_password() for player in Player.objects.all())


def test_a_dry_run_stores_nothing(run):
    rows = run(CLEAN, "--dry-run")

    assert (people(rows), with_codes(rows), Player.objects.count()) == (FLOCK, [], 0)


STRICT = {
    b"schemas.openxmlformats.org/spreadsheetml/2006/main": b"purl.oclc.org/ooxml/spreadsheetml/main",
    b"schemas.openxmlformats.org/officeDocument/2006/rel": b"purl.oclc.org/ooxml/officeDocument/rel",
}
SAVED = {
    "with a mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "semicolons and a hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "tabs and stray spaces": CLEAN.replace(",", " \t\xa0"),
    "a title and empty rows": "Names, autumn\n\n,,\n" + CLEAN.replace("\n", "\n,,\n"),
    "decomposed accents": CLEAN.replace("Ž", "Z\u030c"),
    "headings repeated": CLEAN.replace("6b\n", "6b\nFirst name,Surname,Class\n"),
    "headings repeated in capitals": CLEAN.replace("6b\n", "6b\nFIRST NAME,SURNAME,CLASS\n"),
    "headings repeated with one more": CLEAN.replace("6b\n", "6b\nIme,Prezime,Razred,Napomena\n"),
    "a title in two cells": "Name:,Birds\nSeason:,2026\n" + CLEAN,
    "Croatian, surname first": "R.br.;PREZIME;ime:\n1.;Zelena;Žuna\n2.;Šareni;Češljugar\n3.;Zelena;Žuna\n4.;;",
    "one column": "Ime i prezime\nŽuna  Zelena\nČešljugar Šareni\nŽuna Zelena",
    "one column, surname first": "Prezime i ime\nZelena, Žuna\nŠareni Češljugar\nZelena Žuna",
    "a vague heading": "Član,Razred\nŽuna Zelena,5a\nČešljugar Šareni,6b\nŽuna Zelena,7a",
    "numbered names": "Name\n1. Žuna Zelena\n2.Češljugar Šareni\n3) Žuna Zelena",
    "e-mail addresses as usernames": "Name,Username\nŽuna Zelena,z@x.hr\nČešljugar Šareni,c@x.hr\nŽuna Zelena,y@x.hr",
    "beside their parents": "Child,Age,Name (parent),Phone\nŽuna Zelena,9,Sova Siva,1\nČešljugar Šareni,9,Kos Crni,2\n"
    "Žuna Zelena,8,Vuga Zlatna,3",
    "whose names they are": "Child's name,Parent's name\nŽuna Zelena,Sova\nČešljugar Šareni,Kos\nŽuna Zelena,Vuga",
    "with Excel's line breaks": workbook(list=[[f"{cell}_x000D_\n" for cell in row] for row in ROWS]),
    "with those line breaks in CSV": CLEAN.replace("Žuna", "Žuna_x000D_"),
    "Strict Open XML": rewritten(workbook(list=ROWS), STRICT),
    "a workbook": workbook(list=[["Club"], [], *([None, *row, date(2015, 1, 2)] for row in ROWS)]),
    "beside a hidden sheet": workbook(hidden=ROWS[:2], list=ROWS),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_list_is_the_same_however_it_was_saved(run, how):
    assert people(run(SAVED[how])) == FLOCK
    assert with_codes(run(CLEAN)) == []


AMBIGUOUS = {
    "--sheet juniors": workbook(seniors=ROWS[:2], juniors=ROWS),
    "--first-row 2": "Birds\nŽuna Zelena\nČešljugar Šareni\nŽuna Zelena",
    "--encoding windows-1250": CLEAN.encode("cp1250"),
    "--encoding utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "--encoding utf-16-le": CLEAN.encode("utf-16-le"),
    "--name-column child": "Child,Name\nŽuna Zelena,Sova Siva\nČešljugar Šareni,Kos Crni\nŽuna Zelena,Vuga Zlatna",
    "--circle-column none": "Name,Razred,Odjel\nŽuna Zelena,5,a\nČešljugar Šareni,6,b\nŽuna Zelena,7,a",
    "--first-row 3": "Name,Class\n" + CLEAN,
    "--name-column B --surname-column 1 --first-row 1": "Zelena,Žuna,5a\nŠareni,Češljugar,6b\nZelena,Žuna,7a",
    "--surname-column kin": CLEAN.replace("Surname", "Kin"),
    "--name-column A": CLEAN.replace("First name", "Called"),
    "--name-order surname-first": "Name\nZelena, Žuna\nŠareni, Češljugar\nZelena, Žuna",
    "--skip-unreadable": CLEAN + "Total,3\n",
}


@pytest.mark.parametrize("flags", AMBIGUOUS)
def test_what_is_ambiguous_stops_with_the_flag_that_settles_it(run, flags):
    with pytest.raises(CommandError, match=flags.split()[0]):
        run(AMBIGUOUS[flags])

    assert not Player.objects.exists()
    assert people(run(AMBIGUOUS[flags], *flags.split())) == FLOCK


@pytest.mark.parametrize("content", ["Surname,Class\nZelena,5a", "Surname\nZelena", "Ime,Ime\nŽuna,Kos"])
def test_half_a_name_or_two_are_asked_about(run, content):
    with pytest.raises(CommandError, match="--name-column"):
        run(content)


def test_one_lone_name_among_whole_ones_is_asked_about_as_a_row_and_not_as_a_column(run):
    content = (
        "Child,Name (parent)\nŽuna Zelena,Sova Siva\nKos Crni,Vuga Zlatna\nČešljugar Šareni,Sova Siva\nLea,Sova Siva"
    )

    with pytest.raises(CommandError) as stop:
        run(content, "--first-row", "2")

    assert "Lea" in str(stop.value)
    assert "--surname-column" not in str(stop.value)


def with_a_stray_cell(where):
    return workbook(lambda sheet: sheet.__setitem__(where, "x"), list=ROWS)


REFUSED = {
    "a damaged xls": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "save it as"),
    "a web page": ("<html><table><tr><td>Kos", "save it as"),
    "cut short": (workbook(list=ROWS)[:-100], "save it as"),
    "a huge cell": ("Name\n" + "a" * 200_000, "save it as"),
    "a cell in the far corner": (with_a_stray_cell("XFD1048576"), "far from the rest"),
    "a cell that would take gigabytes": (with_a_stray_cell("XFD5000"), "far from the rest"),
    "an empty workbook": (workbook(), "empty"),
    "empty": (" \n,,\n", "empty"),
    "other headings further down": (CLEAN + "Surname,First name\nCrni,Kos", "Row 5 has other headings"),
    "fuller headings further down": ("Name,Class\nKos Crni,5a\n" + CLEAN, "Row 3 has other headings"),
    "headings alone": ("Name\n", "no rows"),
    "an open quote": (CLEAN.replace("5a", '"5a'), "Row 2 opens a quotation mark"),
    "large": (CLEAN.encode().ljust(files.MAX_BYTES + 1), "2 MB"),
    "too many classes": ("Name,Class" + "".join(f"\nKos,{n}" for n in range(layout.MAX_CLASSES + 1)), "300 classes"),
    "long": ("Name\n" + "Kos\n" * (files.MAX_ROWS + 1), "5000 rows"),
    "long, with no headings": ("Kos\n" * 2 * files.MAX_ROWS, "5000 rows"),
}


@pytest.mark.parametrize("what", REFUSED)
def test_what_cannot_be_read_is_refused_with_its_cause(run, what):
    content, cause = REFUSED[what]
    with pytest.raises(CommandError, match=cause):
        run(content)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",,5a", "no name"),
        ("#REF!,,5a", "formula has an error"),
        ("?aplja Siva,,5a", "letter of the name was lost"),
        ("a" * 41 + ",,5a", "longer than 40"),
        ("Vuga,vuga zlatna,5a", "username is not allowed"),
        ("Vuga,KOS,5a", "Someone else has that username"),
        ("Vuga Zlatna,,5" + "a" * 60, "class is longer than 60"),
        ("vuga@example.org,,5a", "no name"),
        ("Zlatna, Vuga,vuga,5a", "more cells"),
        ("Ukupno: 1", "a note"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_stored(run, row, cause):
    with pytest.raises(CommandError, match=rf"Row 4 .*{cause}"):
        run(f"Name,Username,Class\nKos Crni,kos,5a\n\n{row}")

    assert not Player.objects.exists()


@pytest.mark.parametrize("encoding", ["nonsense", "hex", "utf-32", "idna"])
def test_an_encoding_that_does_not_fit_is_named(run, encoding):
    with pytest.raises(CommandError, match=f"not text in {encoding}.*--encoding"):
        run(CLEAN, "--encoding", encoding)


@pytest.mark.parametrize(
    "subheading", ["Juniors", "Waiting list", "WAITING LIST", "Class 4b", "Početnici", "Drugi red"]
)
@pytest.mark.parametrize("others", ["", ",9"])
def test_a_subheading_among_the_names_is_flagged(run, subheading, others):
    listed = f"Name{others and ',Age'}\nKos Crni{others}\n{subheading}\nVuga Zlatna{others}"
    with pytest.raises(CommandError, match=rf"Row 3 \({subheading}\): It may be a heading.*--keep 3"):
        run(listed)

    assert with_codes(run(listed, "--skip-unreadable")) == ["kos-crni", "vuga-zlatna"]
    assert f"Row 3 ({subheading})" in run.said


def test_a_list_may_be_half_subheadings(run):
    rows = run("Name\nJuniors\nKos Crni\nWaiting list\nVuga Zlatna\nClass 4b\nSova Siva", "--skip-unreadable")

    assert with_codes(rows) == ["kos-crni", "vuga-zlatna", "sova-siva"]


@pytest.mark.parametrize("rows", ["3", "all"])
def test_a_flagged_member_is_kept_on_request_and_known_from_then_on(run, rows):
    listed = "First name,Surname\nKos,Crni\nVuga,\nSova,Siva"

    assert with_codes(run(listed, "--keep", rows)) == ["kos-crni", "vuga", "sova-siva"]
    assert with_codes(run(listed)) == []


def test_any_row_can_be_left_out(run):
    assert people(run(CLEAN, "--leave-out", "3,4")) == FLOCK[:1]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--leave-out 1", "Row 1 is not a member's"),
        ("--leave-out all", "rows' numbers"),
        ("--same 2 --leave-out 2", "another answer"),
        ("--same all --different all", "opposite"),
        ("--same 2=nobody", "Nobody has the username nobody"),
        ("--leader nobody", "called nobody"),
    ],
)
def test_an_answer_that_cannot_hold_is_refused(run, flags, cause):
    with pytest.raises(CommandError, match=cause):
        run(CLEAN, *flags.split())


def test_the_command_says_which_column_is_what(run):
    run("Club\n" + CLEAN)

    assert "--name-column A --surname-column B --circle-column C\nRow 1 (Club): Passed over" in run.said


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_each_kind_of_workbook_gives_merged_cells_and_formulas_and_leaves_out_what_is_hidden(run, kind):
    """LibreOffice saved these. Rows 4 and 5 share a surname and a class, and row 6 and a second sheet are hidden."""
    content = Path(__file__).with_name("lists").joinpath(f"birds.{kind}").read_bytes()

    assert [name for name, _ in people(run(content))] == ["Žuna Zelena", "Vuga Zelena", "Češljugar Šareni"]
    assert "Row 6 (Kos Crni): It is hidden in the spreadsheet. Left out." in run.said
    assert "Class 5a: A new closed circle. Joining: 2." in run.said
    assert "Class 7: " in run.said


def test_a_row_that_a_filter_hides_is_kept_only_by_its_number(run):
    def filtered(sheet):
        sheet.auto_filter.ref, sheet.row_dimensions[3].hidden = "A1:C4", True

    content = workbook(filtered, list=ROWS)

    assert people(run(content, "--keep", "all", "--dry-run")) == FLOCK[::2]
    assert people(run(content, "--keep", "3")) == FLOCK


@pytest.mark.parametrize("row", [["=D1", "=E1"], ["Kos", "=E1"]])
def test_a_formula_with_no_stored_value_is_flagged_only_where_it_is_read(run, row):
    content = workbook(list=[["Name", "Surname", "Days"], ["Vuga", "Zlatna", "=1+1"], row])
    with pytest.raises(CommandError, match=r"imported.\nRow 3 .*no stored value"):
        run(content)


def test_an_attendance_workbook_is_read(run):
    assert len(run(member_lists.attendance(), "--dry-run")) == 800


def test_rows_that_are_only_formatted_do_not_count(run):
    assert people(run(member_lists.formatted_to_the_last_row())) == [("Kos Crni", "kos-crni")]


def test_a_name_never_becomes_a_formula(run):
    assert run("Name\n=ABS(A1) Kos")[0][0] == "'=ABS(A1) Kos"
    assert Player.objects.get().display_name == "=ABS(A1) Kos"
