import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from circles.models import Member
from players.admin import card_sheets, member_rows
from players.models import Player
from tests.admin.test_in_croatian import bracketed, untranslated  # noqa: F401
from tests.support.api import PASSWORD, Api
from tests.support.member_lists import workbook
from tests.support.stack import PROJECT
from tests.support.tables import Party
from vatra_service.server import front

PLAYERS = "/admin/players/player/"
LIST = "Ime\tPrezime\nŽuna\tZelena\nKos\tCrni\nŽuna\tZelena"


def preview(operator, cells=LIST):
    return operator.open(PLAYERS).follow("Import members").submit(cells=cells)


def codes(page):
    return [code.text for code in page.html.select(".sign-in-card code")]


def table(page):
    """By number, each row's name, username and what happens to it."""
    return {
        int(row.td.text): [each.text for each in row.select("bdi, .username, option[selected]")]
        for row in page.html.select("#rows tbody tr")
    }


def chosen(page):
    return {box["name"]: box.select_one("[selected]").text for box in page.html.select("#reading select")}


def answer(page, **labels):
    """Picks an option in each of some rows, as `row2="Leave out"`."""
    boxes = {page.html.select_one(f"[name=row-{row[3:]}]"): label for row, label in labels.items()}
    return page.submit(
        **{box["name"]: box.find(string=re.compile(label)).parent["value"] for box, label in boxes.items()}
    )


def signs_in_as(api, code):
    return api.post("/tokens", {"code": code}).ok["player"]["username"]


def test_nothing_is_stored_until_the_preview_is_confirmed(api, moderator):
    page = moderator.open(PLAYERS).follow("Import members").submit(file=SimpleUploadedFile("a.csv", LIST.encode()))
    assert table(page)[4] == ["Žuna Zelena", "zuna-zelena-2", "A new account"]
    assert Player.objects.count() == 1

    sheet = page.submit(confirm="yes")

    assert [signs_in_as(api, code) for code in codes(sheet)] == ["zuna-zelena", "kos-crni", "zuna-zelena-2"]
    assert (
        "Imported the account."
        in moderator.open(f"{PLAYERS}{Player.objects.get(username='kos-crni').pk}/history/").text
    )


def test_a_second_click_shows_the_same_cards(owner):
    page = preview(owner)

    assert codes(page.submit(confirm="yes")) == codes(page.submit(confirm="yes")) != []
    assert Player.objects.count() == 4


def test_a_second_organiser_makes_nobody_and_learns_how_to_print_cards(owner, moderator):
    first, second = preview(owner), preview(moderator)
    first.submit(confirm="yes")

    late = second.submit(confirm="yes")

    assert (codes(late), "Exist already: 3" in late.text, Player.objects.count()) == ([], True, 5)
    assert "Nothing was imported" in late.text
    assert "Print new sign-in cards" in late.text


def test_the_preview_always_shows_which_column_is_what(owner):
    page = preview(owner, "Child,Age,Name (parent),Razred\nKos Crni,9,Sova Siva,4b")

    assert chosen(page) == {
        "encoding": "UTF-8",
        "first_row": "Row 2: Kos Crni, 9, Sova Siva, 4b",
        "name_column": "A: Child, Kos Crni",
        "surname_column": "No such column",
        "username_column": "No such column",
        "circle_column": "D: Razred, 4b",
        "name_order": "Keep as written",
    }


def test_the_preview_asks_what_the_list_leaves_open(owner, trio):
    page = preview(owner, "Zelena,Žuna\nAna,Mala")
    assert [box["name"] for box in page.html.select("select.asked")] == ["first_row", "name_column"]
    assert not page.html.select("[name=confirm]")
    Player.objects.filter(username="ana").update(display_name="Mala Ana")

    page = page.submit(first_row=1, name_column="B", surname_column="A")
    assert not page.html.select("[name=confirm]")
    page = answer(page, row2="The same as Mala Ana")

    assert table(page) == {
        1: ["Žuna Zelena", "zuna-zelena", "A new account"],
        2: ["Mala Ana", "ana", "The same as Mala Ana (ana)"],
    }
    assert len(codes(page.submit(confirm="yes"))) == 1


@pytest.mark.parametrize("encoding", ["windows-1250", "utf-16"])
def test_text_that_is_not_utf_8_gets_a_choice_of_encoding(api, owner, encoding):
    page = owner.open(f"{PLAYERS}import/").submit(file=SimpleUploadedFile("a.csv", LIST.encode(encoding)))
    assert chosen(page) == {"encoding": "Choose…"}

    sheet = page.submit(encoding=encoding).submit(confirm="yes")

    assert sheet.html.select_one(".sign-in-card bdi").text == "Žuna Zelena"


def test_another_sheet_drops_the_answers_about_the_last(owner):
    content = workbook(one=[["Name"], ["Kos Crni"]], two=[["Age", "Name"], [9, "Sova Siva"]])
    page = owner.open(f"{PLAYERS}import/").submit(file=SimpleUploadedFile("a.xlsx", content))

    page = answer(page.submit(sheet="one"), row2="Leave out").submit(sheet="two")

    assert table(page) == {2: ["Sova Siva", "sova-siva", "A new account"]}
    assert len(codes(page.submit(confirm="yes"))) == 1


def test_a_hidden_row_is_shown_as_left_out_and_can_be_kept(owner):
    def hide(sheet):
        sheet.row_dimensions[3].hidden = True

    content = workbook(hide, list=[["Name"], ["Kos Crni"], ["Sova Siva"]])
    page = owner.open(f"{PLAYERS}import/").submit(file=SimpleUploadedFile("a.xlsx", content))
    assert (table(page)[3], "It is hidden" in page.text) == (["Sova Siva", "Leave out"], True)

    assert len(codes(answer(page, row3="Keep this row").submit(confirm="yes"))) == 2


def test_a_newcomer_with_a_members_name_gets_an_account_on_request(api, owner):
    preview(owner).submit(confirm="yes")
    Player.objects.filter(username="kos-crni").update(username="blackbird", display_name="Blackbird")
    again = preview(owner, "Ime\tPrezime\nKos\tCrni")
    assert not again.html.select("[name=confirm]")

    cards = answer(again, row2="A new account").submit(confirm="yes")

    assert [signs_in_as(api, code) for code in codes(cards)] == ["kos-crni"]


def test_any_row_can_be_left_out_or_tied_to_a_member_and_the_answer_undone(api, owner, trio):
    page = answer(preview(owner), row2="Leave out", row4="Leave out")
    page = page.submit(**{"row-3": "*another", "username-3": "nobody"})
    assert "Nobody has the username nobody" in page.text
    assert not page.html.select("[name=confirm]")

    page = answer(page.submit(**{"row-3": "*another", "username-3": " @Ben"}), row4="Undo")

    assert [row[-1] for row in table(page).values()] == ["Leave out", "The same as ben (ben)", "A new account"]
    assert [signs_in_as(api, code) for code in codes(page.submit(confirm="yes"))] == ["zuna-zelena"]


def test_a_long_preview_comes_in_parts_with_its_questions_first_and_keeps_their_answers(api, owner, monkeypatch):
    monkeypatch.setattr(member_rows, "ROWS_IN_A_PART", 2)
    page = preview(owner, "Name\nKos Crni\nSova Siva\nVuga Zlatna\nJuniors")
    assert list(table(page)) == [5, 2]

    page = answer(answer(page, row5="Leave out").submit(part=2), row4="Leave out")

    assert [signs_in_as(api, code) for code in codes(page.submit(confirm="yes"))] == ["kos-crni", "sova-siva"]


def test_the_preview_points_out_a_name_that_is_in_two_rows(owner):
    assert "Row 2 has this name too" in preview(owner).text


def test_an_answer_that_was_changed_is_previewed_before_it_counts(owner):
    page = preview(owner).submit(confirm="yes", name_column="B", surname_column="A")

    assert (table(page)[2][0], Player.objects.count()) == ("Zelena Žuna", 1)


def test_rows_that_cannot_be_read_are_left_out_only_on_request(owner):
    page = preview(owner, f"{LIST}\n\n123\t456\nJuniors")
    assert [table(page)[row] for row in (6, 7)] == [["123 456", "Choose…"], ["Juniors", "Choose…"]]
    assert "It has no name." in page.text
    assert not page.html.select("[name=confirm]")

    assert len(codes(page.submit(skip="on").submit(confirm="yes"))) == 3


def test_names_stay_text(owner):
    page = preview(owner, "<marquee>\nName,Class\n<marquee>Kos,<marquee>\n<marquee>" + "a" * 40)
    page = answer(page, row4="Leave out")

    for each in (page, page.submit(confirm="yes")):
        assert "<marquee>Kos" in each.text
        assert not each.html.select("marquee")


def test_cards_show_the_class_and_come_in_its_order_when_printed_again_too(owner):
    def shown(sheet):
        return [[each.text for each in card.select("bdi, .class-name")] for card in sheet.html.select(".sign-in-card")]

    listed = "Name,Class\nČaplja Siva,10a\nVuga Zlatna,2b\nĆuk Mali,2a\nKos Crni,2b"
    ordered = [["Ćuk Mali", "2a"], ["Vuga Zlatna", "2b"], ["Kos Crni", "2b"], ["Čaplja Siva", "10a"]]
    assert shown(preview(owner, listed).submit(confirm="yes")) == ordered

    again = owner.open(PLAYERS).act("print_cards", *Player.objects.filter(member=True).values_list("pk", flat=True))

    assert shown(again.submit()) == [ordered[at] for at in (0, 2, 1, 3)]


def test_whoever_imports_leads_the_classes_even_when_nobody_is_new(owner, moderator):
    preview(owner).submit(confirm="yes")
    page = preview(moderator).submit(circle="4b")
    assert "4b : A new closed circle. Joining: 3. Its leader will be moderator." in page.text

    assert "Nobody was new" in page.submit(confirm="yes").text
    assert Member.objects.get(leader=True, circle__name="4b").player.username == "moderator"
    assert not preview(owner).submit(circle="4b").html.select("[name=confirm]")


@pytest.mark.parametrize(
    "name",
    [
        "list",
        "first_row",
        "name_column",
        "username_column",
        "shown_source",
        "previewed",
        "encoding",
        "circle",
        "answers",
        "shown_part",
        "row-2",
    ],
)
@pytest.mark.parametrize("value", ["", "²\0", "9" * 5000])
def test_a_form_that_was_tampered_with_gets_a_page(owner, name, value):
    assert preview(owner).submit(confirm="yes", **{name: value}).status == 200


def test_a_long_sheet_comes_in_parts_for_its_maker_alone(api, owner, moderator, monkeypatch):
    monkeypatch.setattr(card_sheets, "CARDS_IN_A_PART", 2)
    sheet = preview(owner).submit(confirm="yes")
    token = moderator.open(PLAYERS).html.select_one("[name=csrfmiddlewaretoken]")["value"]
    stolen = {"ticket": sheet.html.select_one("[name=ticket]")["value"], "csrfmiddlewaretoken": token}

    assert "sign-in-card" not in moderator.client.post(f"{PLAYERS}cards/", stolen).text
    assert len(codes(sheet)) == 2
    assert [signs_in_as(api, code) for code in codes(sheet.submit("#parts", part=2))] == ["zuna-zelena-2"]


def test_new_cards_end_the_old_and_follow_the_rules_of_a_code(api, trio, owner, moderator):
    old = codes(preview(moderator, "Name\nKos Crni").submit(confirm="yes"))
    Party.gather([Api(**api.post("/tokens", {"username": "moderator", "password": PASSWORD}).ok), trio[0]])
    ticked = Player.objects.filter(username__in=["ana", "owner", "kos-crni", "ben"]).values_list("pk", flat=True)

    question = moderator.open(PLAYERS).act("print_cards", *ticked)
    sheet = question.submit()

    assert re.search("No card for: (ana, owner|owner, ana)", question.text)
    assert codes(question.submit()) == codes(sheet)
    assert [signs_in_as(api, code) for code in codes(sheet)] == ["ben", "kos-crni"]
    assert api.post("/tokens", {"code": old[0]}).status == 401


def test_only_those_who_may_add_players_import(moderator):
    Player.objects.get(username="moderator").groups.clear()

    assert [moderator.open(PLAYERS + page).status for page in ("import/", "cards/")] == [403, 403]


def test_the_form_needs_its_csrf_token(owner):
    assert owner.client.post(f"{PLAYERS}import/", {"cells": LIST}).status_code == 403


def test_a_list_that_is_too_large_is_told_so(owner):
    for size in (2_000_001, front.MAX_IMPORT_BYTES):
        page = owner.open(f"{PLAYERS}import/").submit(file=SimpleUploadedFile("a.csv", b"a" * size))
        assert "at most 2 MB" in page.html.select_one(".messagelist").text


def test_the_largest_list_has_room_on_its_way_in_and_back(owner):
    content = LIST.encode() + (b"\n" + b" " * 999) * 1999
    page = owner.open(f"{PLAYERS}import/").submit(file=SimpleUploadedFile("a.csv", content))

    assert len(codes(page.submit(confirm="yes"))) == 3
    assert list(front._ROOMIER) == [reverse("admin:players_player_import")]
    assert f"client_max_body_size {front.MAX_IMPORT_BYTES // 2**20}m;" in (PROJECT / "deploy/nginx.conf").read_text()


def test_every_step_goes_through_the_catalogues(bracketed, owner, trio):  # noqa: F811
    form = owner.open(f"{PLAYERS}import/?lang=hr")
    pages = [form.submit(), asked := form.submit(cells="ana\nowner\n123\nKos"), asked := asked.submit(first_row=1)]
    pages += [ready := asked.submit(**{"row-1": "ana", "row-3": "*out"}, rest="*same", circle="4")]
    pages += [ready.submit(confirm="yes")]
    pages += [question := owner.open(PLAYERS).act("print_cards", trio[0].player["id"]), question.submit()]

    assert set().union(*map(untranslated, pages)) <= {"A", "http", "localhost", "account"}
