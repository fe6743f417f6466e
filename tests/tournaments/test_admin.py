import pytest

from players.models import Player
from tests.support.admin import Operator
from tests.support.api import PASSWORD
from tests.support.tournaments import show_up


@pytest.fixture
def staff(api):
    Player.objects.create_superuser("boss", PASSWORD)
    return Operator("boss")


def add_season(staff, name, first_day="2027-01-01", last_day="31.3.2027."):
    return staff.open("/admin/tournaments/season/add/").submit(name=name, first_day=first_day, last_day=last_day)


def test_a_season_is_made_from_a_name_and_two_dates(api, staff):
    for name in ("Đačka zima 2026/27", "Đačka zima 2026/27", "Dacka zima 2026-27", "🔥"):
        add_season(staff, name)

    seasons = api.everything("/seasons")

    assert [each["slug"] for each in seasons] == ["fire", "dacka-zima-2026-27-2", "dacka-zima-2026-27"]
    assert {(each["first_day"], each["last_day"]) for each in seasons} == {("2027-01-01", "2027-03-31")}


@pytest.mark.parametrize(
    ("last_day", "cause"),
    [("2026-12-31", "ends before it begins"), ("01/02/2027", "such as"), ("9999-12-31", "such as")],
)
def test_a_bad_last_day_is_named(api, staff, last_day, cause):
    assert cause in add_season(staff, "Winter", last_day=last_day).text
    assert api.everything("/seasons") == []


def test_staff_find_a_tournament_read_its_standings_and_rename_it(staff, night):
    party, _ = night.play_a_round()
    assert len(staff.open(f"/admin/tournaments/tournament/?q={night.code.lower()}").rows) == 1
    page = staff.open("/admin/tournaments/tournament/?q=NIGHT").follow("Club night")

    assert all(f"{each['rank']} {each['label']} {each['points']} 1" in page.text for each in night.standings())
    page.submit(name="<b>Friday</b>")

    assert night.view()["name"] == party.view()["name"] == "<b>Friday</b>"


def test_a_table_in_play_answers_with_its_new_name(staff, night):
    party, _ = night.seat()
    show_up(party, [0])

    staff.open(f"/admin/tournaments/tournament/{night.id}/change/").submit(name="Friday")

    assert party.do(1, "agree", {"revision": 1}).ok["name"] == "Friday"


def test_staff_end_a_tournament_after_being_asked(staff, night):
    party, _ = night.seat()
    show_up(party, [0])

    question = staff.open("/admin/tournaments/tournament/").act("finish", night.id)
    assert night.view()["phase"] == "playing"

    assert "is over" in question.submit().text
    assert (night.view()["phase"], party.view()["phase"]) == ("finished", "aborted")
