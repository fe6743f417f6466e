"""Finding a circle, moderating it, and handing it to someone else."""

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.db import connection
from django.test.utils import CaptureQueriesContext

from circles.models import Circle
from games.models import Game
from tests.support.tables import Party

LIST = "/admin/circles/circle/"
RUDE, POLITE = "Lick the floor", "Take a bow"
PENALTIES = {"spades": RUDE, "hearts": "Sing", "diamonds": "Dance", "clubs": "Hop"}


def found_by(people, name="Razred 4.č", **setup):
    circle = people[0].post("/circles", {"name": name} | setup).ok
    for person in people[1:]:
        person.post("/circles/join", {"code": circle["code"]}).ok
    return circle | {"path": f"/circles/{circle['id']}", "page": f"{LIST}{circle['id']}/change/"}


def play(circle, people):
    (game_id,) = {person.post(f"{circle['path']}/table").ok["id"] for person in people}
    party = Party(people, game_id)
    for seat in range(len(people)):
        party.do(seat, "agree", {"revision": 1}).ok
    party.start().play_until("finished")
    return party


def question(staff, circle, name, label):
    rows = staff.open(circle["page"]).html.select("#members tr")
    (link,) = (each for row in rows if row.th.text == name for each in row.select("a") if each.text == label)
    return staff.open(link["href"])


@pytest.fixture
def circle(trio):
    return found_by(trio)


def test_a_circle_is_found_by_its_name_its_code_or_a_member(moderator, circle, api):
    found_by([api.guest("Željko")], "Friends")
    expected = {"4.C": 1, circle["code"].lower(): 1, circle["join_url"]: 1, "zeljko": 1, "r": 2, "x\u200b": 0}

    def search(typed):
        return moderator.client.get(LIST, {"q": typed}).context_data["cl"].result_count

    assert {typed: search(typed) for typed in expected} == expected
    assert moderator.open(f"{LIST}?q=%E2%80%8B").rows == moderator.open(f"{LIST}?imported=yes").rows == []
    assert moderator.open(f"{LIST}?q=ben").rows[0].startswith(f"Razred 4.č {circle['code']} ana 3 ")


def test_a_replaced_name_is_kept_nowhere(moderator, trio):
    circle = found_by(trio, "Stinkers")
    moderator.open(circle["page"]).submit(closed="on")
    stale = moderator.open(circle["page"])

    assert moderator.open(circle["page"]).submit(name="\u200b").html.select(".errorlist")
    moderator.open(circle["page"]).submit(name=" <b>Friends</b>\u202e")

    assert "nothing was saved" in stale.submit().text
    shown = trio[1].get(circle["path"]).ok
    assert (shown["name"], shown["closed"]) == ("<b>Friends</b>", True)
    assert [entry.object_repr for entry in LogEntry.objects.all()] == ["<b>Friends</b>"] * 2
    for path in (LIST, circle["page"], f"/admin/players/player/{trio[1].player['id']}/change/", "/admin/games/terms/"):
        assert "<b>Friends</b>" in moderator.open(path).text


def test_an_insult_in_its_penalties_is_replaced_for_it_and_its_next_table(moderator, trio):
    circle = found_by(trio, penalties=PENALTIES)
    found = moderator.open("/admin/games/terms/?q=lick")
    assert "Circle: Razred 4.č" in found.rows[0]

    moderator.open(circle["page"]).follow("Terms (host-written)").submit(penalty=RUDE, replacement=POLITE)

    for shown in (trio[1].get(circle["path"]), trio[1].post(f"{circle['path']}/table")):
        assert shown.ok["terms"]["penalties"]["spades"] == POLITE


def test_a_class_is_handed_to_its_teacher(moderator, circle, api, trio):
    teacher = api.register("teacher")
    moderator.open(circle["page"]).submit(closed="on")

    accounts = moderator.open(circle["page"]).follow("Add an account")
    adding = moderator.open(f"{accounts.response.wsgi_request.path}?q=TEACH").follow("teacher")
    assert teacher.get(circle["path"]).refusal == "not_found"
    assert "Teacher: Added to a circle." in adding.submit(leader="on").text
    assert "does not apply" in adding.submit().text
    question(moderator, circle, "ana", "Remove from the circle").submit()

    assert teacher.get(circle["path"]).ok["leaders"] == [teacher.player["id"]]
    assert trio[0].get(circle["path"]).refusal == "not_found"
    assert "Razred 4.č (Leader)" in moderator.open(f"/admin/players/player/{teacher.player['id']}/change/").text
    logged = LogEntry.objects.filter(change_message="Added to a circle.").values_list("object_id", flat=True)
    assert set(logged) == {circle["id"], teacher.player["id"]}


def test_someone_who_could_not_open_it_is_not_added(moderator, circle, api, trio):
    other = found_by([api.guest()], "Other")
    grandma = trio[0].post(f"{circle['path']}/members", {"display_name": "Grandma"}).ok["player_id"]

    assert "Nobody with such a name" in moderator.open(f"{LIST}{other['id']}/accounts/?q=grandma").text
    assert "has never signed in" in moderator.open(f"{LIST}{other['id']}/members/{grandma}/add/").submit().text
    assert not LogEntry.objects.exists()


def test_nobody_is_added_past_the_limit_of_circles(moderator, circle, api, trio, monkeypatch):
    other = found_by([api.guest()], "Other")
    monkeypatch.setattr("circles.admin.tasks.MOST_CIRCLES", 1)

    refused = moderator.open(f"{LIST}{other['id']}/accounts/?q=ben").follow("ben").submit()

    assert "That player is in 1 circles already." in refused.text
    assert trio[1].get(other["path"]).refusal == "not_found"


def test_leaders_are_made_and_unmade_but_one_stays(moderator, circle, trio):
    assert "needs a leader" in question(moderator, circle, "ana", "Make an ordinary member").submit().text
    assert not LogEntry.objects.exists()

    question(moderator, circle, "ben", "Make a leader").submit()
    question(moderator, circle, "ana", "Make an ordinary member").submit()

    assert trio[0].get(circle["path"]).ok["leaders"] == [trio[1].player["id"]]


def test_a_member_is_banned_from_its_lobby_too_and_let_back_in(moderator, circle, trio):
    ana, ben, _ = trio
    (game_id,) = {each.post(f"{circle['path']}/table").ok["id"] for each in (ana, ben)}

    question(moderator, circle, "ben", "Remove from the circle").submit(ban="on")
    assert len(ana.get(f"/games/{game_id}").ok["seats"]) == 1
    assert ben.post("/circles/join", {"code": circle["code"]}).refusal == "not_allowed"

    question(moderator, circle, "ben", "Lift the ban").submit()
    ben.post("/circles/join", {"code": circle["code"]}).ok


def test_a_new_code_is_given_after_asking(moderator, circle, api, trio):
    asking = moderator.open(circle["page"]).follow("New code")
    assert trio[0].get(circle["path"]).ok["code"] == circle["code"]

    page = asking.submit()

    assert trio[0].get(circle["path"]).ok["code"] in page.text
    assert api.guest().post("/circles/join", {"code": circle["code"]}).refusal == "not_found"


def test_its_page_has_its_standings_and_leads_to_its_own_records(moderator, circle, api, trio):
    ours, others = play(circle, trio), [api.register(name) for name in ("dan", "eva", "fran")]
    play(found_by(others, "Razred 4.čb"), others)

    page = moderator.open(circle["page"])

    for each in trio[0].everything(f"{circle['path']}/standings"):
        assert f"{each['rank']} {each['label']} {each['points']} 1" in page.text
    games, punishments, *people = (moderator.open(a["href"]) for a in page.html.select(".field-records a"))
    for listed in (games, punishments):
        (row,) = listed.rows
        assert ours.id[:8] in row
        assert row.endswith("Razred 4.č")
    assert [{row.split()[0] for row in listed.rows} for listed in people] == [{"ana", "ben", "cleo"}] * 2
    assert len(punishments.follow("Export this list as CSV").response.getvalue().splitlines()) == 2


def test_the_filter_takes_a_whole_name_before_a_part_and_says_what_it_found(moderator, circle, trio):
    for each in (circle, found_by(trio, "Razred 4.čb")):
        trio[0].post(f"{each['path']}/table").ok
    trio[0].post("/games").ok

    whole, part, none = (moderator.open(f"/admin/games/game/?circle={each}") for each in ("razred 4.c", "raz", "%00"))

    assert [len(each.rows) for each in (whole, part, none)] == [1, 2, 0]
    assert ("Several circles" in part.text, "No circle has" in none.text) == (True, True)


def test_only_a_superuser_deletes_circles_and_their_games_stay(owner, moderator, circle, trio):
    more = [found_by(trio, name) for name in ("One", "Two")]
    for each in more:
        trio[0].post(f"{each['path']}/table").ok
    play(circle, trio)
    assert moderator.open(f"{LIST}{circle['id']}/delete/").status == 403

    asking = owner.open(circle["page"]).follow("Delete")
    assert "Its games and its members' accounts stay." in asking.text
    asking.submit()
    owner.open(LIST).act("delete_selected", *(each["id"] for each in more)).submit()

    assert not Circle.objects.exists()
    assert list(Game.objects.values_list("circle_id", flat=True)) == [None] * 3
    assert len(owner.open("/admin/admin/logentry/").rows) == 3


def test_staff_who_may_only_look_change_nothing(moderator, circle):
    questions = [question(moderator, circle, "ben", "Make a leader"), moderator.open(circle["page"]).follow("New code")]
    granted = Group.objects.get(name="Moderators").permissions
    granted.remove(granted.get(codename="change_circle"))

    assert [each.submit().status for each in questions] == [403, 403]
    assert moderator.open(f"{LIST}{circle['id']}/accounts/?q=a").status == 403
    page = moderator.open(circle["page"])
    assert (len(page.html.select("#members tr")), page.html.select(".task, .account-tasks")) == (3, [])


def test_pages_take_the_same_queries_however_many_circles_and_members_there_are(moderator, circle, api, trio):
    paths = [LIST, circle["page"], "/admin/games/terms/", "/admin/games/game/?circle=razred"]
    trio[0].post(f"{circle['path']}/table").ok

    def queries(path):
        moderator.open(path)
        with CaptureQueriesContext(connection) as made:
            moderator.open(path)
        return len(made)

    before = [queries(path) for path in paths]
    for number in range(3):
        guest = api.guest()
        guest.post("/circles/join", {"code": circle["code"]}).ok
        guest.post(f"{found_by([guest], f'Razred {number}')['path']}/table").ok

    assert [queries(path) for path in paths] == before
