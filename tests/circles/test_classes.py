"""The closed circles that a member list's classes become."""

import pytest

from circles import classes, leading, membership
from circles.models import MOST_CIRCLES, MOST_MEMBERS, Circle, Member
from players.members import enrolling, layout
from players.members.matching import Plan
from players.models import Player
from tests.support.member_lists import importing_in, with_codes
from tests.support.members import scan

pytestmark = pytest.mark.django_db

LIST = "Name,Class\nKos Crni,4b\nSova Siva,4. B\nVuga Zlatna,5a\nĆuk Mali,-"


@pytest.fixture
def run(tmp_path):
    return importing_in(tmp_path)


@pytest.fixture
def teacher():
    return Player.objects.create_superuser("teacher")


def circles():
    """Each one's members, longest-standing first, with a star on its leaders."""
    members = Member.objects.current().order_by("joined_at", "pk")
    return {
        circle.name: [each.player.username + "*" * each.leader for each in members.filter(circle=circle)]
        for circle in Circle.objects.all()
    }


def test_each_class_becomes_a_closed_circle_that_its_members_find(run, api, teacher):
    (_, _, code), *_ = run(LIST)

    assert circles() == {"4b": ["teacher*", "kos-crni", "sova-siva"], "5a": ["teacher*", "vuga-zlatna"]}
    (mine,) = scan(api, code).get("/circles").ok["results"]
    assert (mine["name"], mine["closed"], mine["leading"]) == ("4b", True, False)


def members_of_each(name):
    found = Circle.objects.filter(name=name)
    return sorted(sorted(each.members.values_list("player__username", flat=True)) for each in found)


def test_pupils_who_move_up_leave_their_old_circle_to_themselves(run):
    run("Name,Class\nKos Crni,4b\nSova Siva,4b")

    run("Name,Class\nKos Crni,5b\nSova Siva,5b\nVuga Zlatna,4b", "--same", "all")

    assert members_of_each("4b") == [["kos-crni", "sova-siva"], ["vuga-zlatna"]]


@pytest.mark.parametrize(
    ("days", "names", "circles"),
    [(365, ["Roda Bijela", "Orao Suri"], 2), (365, ["Roda Bijela"], 1), (1, ["Roda Bijela", "Orao Suri"], 1)],
)
def test_next_years_class_is_told_from_a_newcomer_and_from_a_list_in_parts(run, clock, days, names, circles):
    run("Name,Class\nKos Crni,4b\nSova Siva,4b\nVuga Zlatna,4b")
    clock.advance(days * 24 * 3600 * 1000)

    run("\n".join(["Name,Class", *(f"{name},4b" for name in names)]))

    assert len(members_of_each("4b")) == circles


def test_an_account_that_sits_at_a_table_can_be_tied_to_a_row(run, api):
    run("Name,Class\nKos Crni,4b")
    api.register("sova").post("/games").ok

    run("Name,Class\nKos Crni,4b\nSova Siva,4b", "--same", "3=sova")

    assert members_of_each("4b") == [["kos-crni", "sova"]]


def test_a_circle_is_named_for_the_rows_without_a_class_and_led_by_whoever_is_named(run, teacher):
    Player.objects.create(username="coach", display_name="Coach")

    run(LIST, "--circle", "Chess", "--leader", "COACH")

    assert circles()["Chess"] == ["coach*", "cuk-mali"]


@pytest.mark.parametrize("flags", ["--dry-run", "--circle-column none"])
def test_no_circle_is_made_with(run, flags):
    run(LIST, *flags.split())

    assert circles() == {}


def test_a_second_import_finds_a_renamed_class_adds_its_newcomers_and_keeps_its_leader(run, teacher):
    run(LIST)
    Circle.objects.filter(name="4b").update(name="Owls")
    Player.objects.create(username="coach", display_name="Coach")

    run("Name,Class\nKos Crni,4B\nČaplja Siva,4B", "--leader", "coach")

    assert circles()["Owls"] == ["teacher*", "kos-crni", "sova-siva", "caplja-siva"]
    assert "Class 4B: The circle “Owls” exists. Members: 3. Joining: 1." in run.said


def test_a_class_without_a_leader_gets_the_next_importer(run):
    run(LIST)
    assert (circles()["5a"], "It will have no leader" in run.said) == (["vuga-zlatna"], True)

    run(LIST, "--leader", "vuga-zlatna")

    assert circles() == {"4b": ["kos-crni", "sova-siva", "vuga-zlatna*"], "5a": ["vuga-zlatna*"]}


@pytest.mark.parametrize("ban", [False, True])
def test_a_child_whom_a_leader_removed_stays_out(run, teacher, ban):
    run(LIST)
    membership.remove(Circle.objects.get(name="4b"), Player.objects.get(username="kos-crni").pk, ban)

    run(LIST)

    assert circles()["4b"] == ["teacher*", "sova-siva"]
    assert "left or were removed: Kos Crni." in run.said


def test_an_importer_leads_as_many_classes_as_they_have_room_for(run, teacher):
    leading.create("Friends", teacher)

    run("Name,Class" + "".join(f"\nKos Crni,{number}" for number in range(MOST_CIRCLES)))

    assert (Member.objects.filter(player=teacher).count(), circles()["49"]) == (MOST_CIRCLES, ["kos-crni-50"])
    assert "Class 49: A new closed circle. Joining: 1. teacher cannot be in more than 50 circles." in run.said


def test_a_member_of_too_many_circles_joins_no_more(run, monkeypatch):
    run("Name\nKos Crni", "--circle", "Chess")
    monkeypatch.setattr(classes, "MOST_CIRCLES", 1)

    run("Name\nKos Crni\nSova Siva", "--circle", "4b", "--same", "all")

    assert (circles()["4b"], "they are in 1 circles: Kos Crni." in run.said) == (["sova-siva"], True)


@pytest.mark.parametrize(
    ("size", "members", "said"),
    [
        (MOST_MEMBERS - 1, MOST_MEMBERS, "Its leader will be teacher"),
        (MOST_MEMBERS, MOST_MEMBERS, "It will have no leader"),
        (MOST_MEMBERS + 1, 0, "at most 200 members"),
    ],
)
def test_a_class_that_is_too_large_gets_accounts_but_no_circle(run, teacher, size, members, said):
    assert len(with_codes(run("Name" + "\nKos Crni" * size, "--circle", "All"))) == size
    assert (Member.objects.count(), Circle.objects.exists(), said in run.said) == (members, bool(members), True)


def test_circles_are_stored_with_the_accounts_or_not_at_all(teacher, monkeypatch):
    """Another import makes the second class's circle, just after this one has looked for it."""
    create = leading.create

    def beside_a_rival(*args, **fields):
        create("5a", None, imported_as="05 a")
        return create(*args, **fields)

    monkeypatch.setattr(leading, "create", beside_a_rival)

    with pytest.raises(enrolling.PlanOutdated):
        enrolling.enrol(Plan(layout.find(LIST.encode(), layout.Choices()), {}), "ticket", teacher)

    assert (Player.objects.count(), circles()) == (1, {})
