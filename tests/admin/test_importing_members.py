import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from players.admin import card_sheets
from players.models import Player
from tests.admin.test_in_croatian import bracketed, untranslated  # noqa: F401
from tests.support.api import PASSWORD, Api
from tests.support.stack import PROJECT
from tests.support.tables import Party
from vatra_service.server import front

PLAYERS = "/admin/players/player/"
LIST = "Ime\tPrezime\nŽuna\tZelena\nKos\tCrni\nŽuna\tZelena"


def preview(operator, cells=LIST):
    return operator.open(PLAYERS).follow("Import members").submit(cells=cells)


def codes(page):
    return [code.text for code in page.html.select(".sign-in-card code")]


def table(page, section):
    return [[cell.text for cell in row.select("td")] for row in page.html.select(f"#{section} tbody tr")]


def signs_in_as(api, code):
    return api.post("/tokens", {"code": code}).ok["player"]["username"]


def test_nothing_is_stored_until_the_preview_is_confirmed(api, moderator):
    page = moderator.open(PLAYERS).follow("Import members").submit(file=SimpleUploadedFile("a.csv", LIST.encode()))
    assert table(page, "new")[2] == ["4", "Žuna Zelena", "zuna-zelena-2"]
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

    assert (codes(late), len(table(late, "existing")), Player.objects.count()) == ([], 3, 5)
    assert "Nothing was imported" in late.text
    assert "Print new sign-in cards" in late.text


def test_the_preview_asks_what_the_list_leaves_open(owner, trio):
    page = preview(owner, "Zelena,Žuna\nAna,Mala")
    assert [box["name"] for box in page.html.select("select.asked")] == ["first_row", "name_column", "surname_column"]
    assert not page.html.select("[name=confirm]")
    Player.objects.filter(username="ana").update(display_name="Mala Ana")

    page = page.submit(first_row=1, name_column="B", surname_column="A")
    assert not page.html.select("[name=confirm]")
    page = page.submit(**{"row-2": "ana"})

    assert (table(page, "new"), table(page, "existing")) == (
        [["1", "Žuna Zelena", "zuna-zelena"]],
        [["2", "Mala Ana", "ana"]],
    )
    assert len(codes(page.submit(confirm="yes"))) == 1


def test_a_newcomer_with_a_members_name_is_someone_else_if_ticked(api, owner):
    preview(owner).submit(confirm="yes")
    Player.objects.filter(username="kos-crni").update(username="blackbird", display_name="Blackbird")
    again = preview(owner, "Ime\tPrezime\nKos\tCrni")
    box = again.html.select_one("#existing [type=checkbox]")

    cards = again.submit(**{box["name"]: box["value"]}).submit(confirm="yes")

    assert [signs_in_as(api, code) for code in codes(cards)] == ["kos-crni"]


def test_the_preview_points_out_a_name_that_is_in_two_rows(owner):
    assert preview(owner).html.select_one("#new .caution").text.endswith("an account: Žuna Zelena")


def test_an_answer_that_was_changed_is_previewed_before_it_counts(owner):
    page = preview(owner).submit(confirm="yes", name_column="B", surname_column="A")

    assert (table(page, "new")[0][1], Player.objects.count()) == ("Zelena Žuna", 1)


def test_rows_that_cannot_be_read_are_left_out_only_on_request(owner):
    page = preview(owner, f"{LIST}\n\n123\t456")
    assert table(page, "unreadable") == [["6", "123, 456", "It has no name."]]

    page = page.submit(confirm="yes")

    assert Player.objects.count() == 1
    assert len(codes(page.submit(confirm="yes", skip="on"))) == 3


def test_names_stay_text(owner):
    page = preview(owner, "<marquee>\nName\n<marquee>Kos\n<marquee>" + "a" * 40)

    for each in (page, page.submit(confirm="yes", skip="on")):
        assert "<marquee>Kos" in each.text
        assert not each.html.select("marquee")


@pytest.mark.parametrize("name", ["list", "first_row", "name_column", "username_column", "shown_sheet", "previewed"])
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
    pages += [ready := asked.submit(**{"row-1": "ana", "rest": "*same"}), ready.submit(confirm="yes", skip="on")]
    pages += [question := owner.open(PLAYERS).act("print_cards", trio[0].player["id"]), question.submit()]

    assert set().union(*map(untranslated, pages)) <= {"A", "http", "localhost", "account"}
