"""`manage.py import_members`, which reads and matches as the admin does."""

import csv
import zipfile
from datetime import date
from io import BytesIO, StringIO

import openpyxl
import pytest
from django.core.management import CommandError, call_command

from games.services import account_effects
from players.members import enrolling, files, layout, matching
from players.models import Membership, Player, SignInCode

pytestmark = pytest.mark.django_db

CLEAN = "First name,Surname,Class\nŽuna,Zelena,5a\nČešljugar,Šareni,6b\nŽuna,Zelena,7a\n"
FLOCK = [("Žuna Zelena", "zuna-zelena"), ("Češljugar Šareni", "cesljugar-sareni"), ("Žuna Zelena", "zuna-zelena-2")]
ROWS = list(csv.reader(StringIO(CLEAN)))


@pytest.fixture
def run(tmp_path):

    def run(content, *flags):
        (file := tmp_path / "list").write_bytes(content.encode() if isinstance(content, str) else content)
        call_command("import_members", file, *flags, stdout=(printed := StringIO()), stderr=StringIO())
        heading, *rows = csv.reader(StringIO(printed.getvalue()))
        assert heading == ["display_name", "username", "code"]
        return rows

    return run


def people(rows):
    return [(name, username) for name, username, _ in rows]


def with_codes(rows):
    return [username for _, username, code in rows if code]


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def archive(name, content):
    with zipfile.ZipFile(saved := BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(name, content)
    return saved.getvalue()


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
    "no headings": "Žuna Zelena,5a\nČešljugar Šareni,6b\nŽuna Zelena,7a",
    "a workbook": workbook(list=[["Club"], [], *([None, *row, date(2015, 1, 2)] for row in ROWS)]),
    "beside other sheets": workbook(hidden=ROWS[:2], notes=[["Notes"], ["Pay the fee by the autumn."]], list=ROWS),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_list_is_the_same_however_it_was_saved(run, how):
    assert people(run(SAVED[how])) == FLOCK
    assert with_codes(run(CLEAN)) == []


AMBIGUOUS = {
    "--sheet juniors": workbook(seniors=ROWS[:2], juniors=ROWS),
    "--first-row 2": "Birds\nŽuna Zelena\nČešljugar Šareni\nŽuna Zelena",
    "--name-column B --surname-column 1": "Zelena,Žuna,5a\nŠareni,Češljugar,6b\nZelena,Žuna,7a",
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


@pytest.mark.parametrize("content", ["Surname,Class\nZelena,5a", "Name,Surname\n,Zelena", "Ime,Ime\nŽuna,Kos"])
def test_half_a_name_or_two_are_asked_about(run, content):
    with pytest.raises(CommandError, match="--name-column"):
        run(content)


REFUSED = {
    "a code page": (CLEAN.encode("cp1250"), "CSV UTF-8"),
    "UTF-16": (CLEAN.encode("utf-16"), "CSV UTF-8"),
    "UTF-16 without a mark": ("Name\nKos".encode("utf-16-le"), "CSV UTF-8"),
    "xls": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "save it as"),
    "a web page": ("<html><table><tr><td>Kos", "save it as"),
    "ods": (archive("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), "save it as"),
    "cut short": (workbook(list=ROWS)[:-100], "save it as"),
    "a huge cell": ("Name\n" + "a" * 200_000, "save it as"),
    "empty": (" \n,,\n", "empty"),
    "other headings further down": (CLEAN + "Surname,First name\nCrni,Kos", "Rows 1 and 5 have different"),
    "fuller headings further down": ("Name,Class\nKos Crni,5a\n" + CLEAN, "Rows 1 and 3 have different"),
    "headings alone": ("Name\n", "no rows"),
    "an open quote": (CLEAN.replace("5a", '"5a'), "Row 2 opens a quotation mark"),
    "large": (CLEAN.encode().ljust(files.MAX_BYTES + 1), "2 MB"),
    "large when unpacked": (archive("xl/workbook.xml", bytes(files.MAX_BYTES + 1)), "2 MB"),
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
        ("#REF!,,5a", "no name"),
        ("?aplja Siva,,5a", "letter of the name was lost"),
        ("a" * 41 + ",,5a", "longer than 40"),
        ("Vuga,vuga zlatna,5a", "username is not allowed"),
        ("Vuga,KOS,5a", "Row 2 has the same username"),
        ("Zlatna, Vuga,vuga,5a", "more cells"),
        ("Ukupno: 1", "a total"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_stored(run, row, cause):
    with pytest.raises(CommandError, match=rf"Row 4 .*{cause}"):
        run(f"Name,Username,Class\nKos Crni,kos,5a\n\n{row}")

    assert not Player.objects.exists()


def test_the_longest_list_may_be_all_namesakes(run):
    rows = run("Name\n" + "Crvenokljuni Labud Grbavi Veliki\n" * files.MAX_ROWS)

    assert (len(set(with_codes(rows))), rows[-1][1]) == (files.MAX_ROWS, "crvenokljuni-labud-grbavi-5000")


def test_a_list_that_was_reordered_and_has_grown_makes_only_its_newcomers(run):
    run(CLEAN)
    Player.objects.filter(username="cesljugar-sareni").update(username="finch", display_name="Finch")
    codes = set(SignInCode.objects.values_list("digest", "ended"))

    rows = run("Name\nŽUNA ZELENA\nKos Crni\nŽuna Zelena\nŠareni Češljugar\nŽuna Zelena")

    assert with_codes(rows) == ["kos-crni", "zuna-zelena-3"]
    assert codes < set(SignInCode.objects.values_list("digest", "ended"))


def test_usernames_from_the_list_come_first_and_tell_namesakes_apart(run):
    listed = "Name,Korisničko ime\nKos Crni,\nKos Crni,kos-crni\nЯ,"
    assert with_codes(run(listed)) == ["kos-crni-2", "kos-crni", "ya"]
    Player.objects.filter(username="kos-crni").update(username="renamed")

    assert with_codes(run(listed + "\nKos Crni,third")) == ["third"]


@pytest.mark.parametrize(("flag", "made"), [("--same", []), ("--different", ["kos-crni"])])
def test_a_likeness_to_an_account_is_asked_about_once(run, flag, made):
    Player.objects.create(username="blackbird", display_name="crni kos")
    with pytest.raises(CommandError, match=r"blackbird .* --same 2 or --different 2"):
        run("Name\nKos Crni")

    assert with_codes(run("Name\nKos Crni", flag, "2")) == made
    assert with_codes(run("Name\nKos Crni")) == []
    assert not SignInCode.objects.filter(player__username="blackbird").exists()


def test_a_newcomer_with_a_members_name_is_made_on_request(run):
    run(CLEAN)

    assert with_codes(run("Name\nČešljugar Šareni")) == []
    assert with_codes(run("Name\nČešljugar Šareni", "--namesake", "2")) == ["cesljugar-sareni-2"]


def test_an_account_is_one_row_at_most(run):
    for username in ("one", "two"):
        Player.objects.create(username=username, display_name="Kos Crni")
    with pytest.raises(CommandError, match="--same 2=USERNAME"):
        run("Name\nKos Crni", "--same", "all")

    rows = run("Name" + "\nKos Crni" * 3, "--same", "3=two", "--same", "all")

    assert ([username for _, username, _ in rows], with_codes(rows)) == (["one", "two", "kos-crni"], ["kos-crni"])


def test_someone_elses_username_is_not_taken_over(run):
    Player.objects.create_superuser("Owner")
    with pytest.raises(CommandError, match="Someone else has that username"):
        run("Name,Username\nKos Crni,owner", "--different", "all")


def test_erasing_leaves_no_trace_of_the_name(run):
    run("Name\nKos Crni")
    account_effects.erase(Player.objects.get())

    assert not Membership.objects.exists()


def test_a_name_never_becomes_a_formula(run):
    assert run("Name\n=SUM(A1) Kos")[0][0] == "'=SUM(A1) Kos"
    assert Player.objects.get().display_name == "=SUM(A1) Kos"


@pytest.mark.parametrize("other", ["Name,Username\nKos Crni,kos", "Name,Username\nBlackbird,kos-crni"])
def test_of_two_imports_that_were_planned_at_once_the_second_stores_nothing(run, other):
    late = matching.plan(layout.find(files.read(b"Name\nVuga Zlatna\nKos Crni"), layout.LayoutChoices()), {})
    run(other)

    with pytest.raises(enrolling.PlanOutdated):
        enrolling.enrol(late, "ticket")
    assert (Player.objects.count(), Membership.objects.count(), SignInCode.objects.count()) == (1, 1, 1)
