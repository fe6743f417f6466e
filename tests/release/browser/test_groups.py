"""The same people next week: keeping a group, its lasting link, and leading it."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.circle_pages import follow, group_of, points_of, visit
from tests.support.game_page import sit
from tests.support.scenes import NAMES, UNHURRIED, dealt, finish, stack_the_cards, won_against_bots
from tests.support.tournaments import show_up

pytestmark = pytest.mark.needs("chromium")


def guests(visitors):
    return [visitors.api.guest(name) for name in NAMES]


@pytest.mark.ci
def test_guests_keep_their_group_and_next_week_its_link_has_the_table_the_scores_and_the_debts(visitors, sql):
    party = finish(dealt(visitors))
    otter, magpie = sit(visitors, party, 0), sit(visitors, party, 1)
    expect(otter.button("Keep this group")).to_be_in_viewport()
    otter.press("Keep this group")
    expect(otter.page.get_by_label("Name of the group")).to_have_value(re.compile(r"The \w+day group"))
    otter.page.keyboard.type("Thursdays")
    otter.press("Keep it")
    expect(otter.page.get_by_alt_text("QR code of the link to this group")).to_be_in_viewport()
    link = otter.page.get_by_label("Link to this group").input_value()
    magpie.press("Join the group")
    follow(magpie, "Go to the group")
    expect(points_of(magpie, "Tonight", "Magpie")).to_have_text("2")

    game = party.id.replace("-", "")
    sql("UPDATE circles_score SET played_at = datetime(played_at, '-7 days') WHERE game_id = ?", (game,))
    magpie.page.goto(link)
    magpie.sees("No game yet tonight.")
    expect(points_of(magpie, "All time", "Magpie")).to_have_text("2")
    magpie.sees("Lynx still owes Magpie")
    magpie.press("Forgive")
    magpie.confirm()
    magpie.sees("Settled: forgiven.")
    magpie.press("Open a table")
    magpie.sees("Your table")

    otter.page.goto("/")
    otter.sees("A table is open.")
    otter.press("Join the table")
    heron = visit(visitors, link)
    heron.fill("Your name", "Heron")
    heron.press("Join the group")
    heron.press("Join the table")

    magpie.sees("Seats: 3 of")
    follow(heron, "Go to the group")
    heron.sees("A group of 3 players")
    assert heron.page.url == link


def test_two_who_tap_at_once_end_up_in_one_group(visitors):
    visitors.expect_failed_request("409")
    party = finish(dealt(visitors))
    friends = [sit(visitors, party, seat) for seat in (0, 1)]
    for friend in friends:
        friend.press("Keep this group")

    friends[0].press("Keep it")
    friends[0].sees("You are in.")
    friends[1].press("Keep it")
    friends[1].sees("A friend was quicker")
    friends[1].press("Join the group")
    friends[1].sees("You are in.")

    first, second = (person.everything("/circles") for person in party.people[:2])
    assert [(circle["id"], circle["member_count"]) for circle in first] == [(second[0]["id"], 2)]


def test_a_friend_who_has_gone_on_to_the_rematch_joins_from_its_lobby(visitors):
    party = finish(dealt(visitors))
    otter, lynx = sit(visitors, party, 0), sit(visitors, party, 2)
    lynx.press("Rematch")
    otter.sees("Playing again another day?")
    otter.press("Keep this group")
    otter.press("Keep it")

    lynx.sees("Your friends keep their score in")
    lynx.press("Join the group")
    follow(lynx, "Go to the group")

    lynx.sees("A table is open.")


def test_a_member_watches_the_game_in_play_to_its_end_and_finds_the_way_back(visitors):
    visitors.expect_failed_request("404")  # the score of a game that is over is its players' and the leaders'
    people = guests(visitors)
    group = group_of([*people, heron := visitors.api.guest("Heron")])
    group.leader.patch(group.path, {"options": UNHURRIED}).ok
    party = stack_the_cards(show_up(group.sit(people))).start()
    watcher = visit(visitors, group.link, heron)
    follow(watcher, "Go to the game")
    watcher.sees("Hand 1")

    finish(party)

    watcher.waits_to_see("Magpie wins")
    follow(watcher, "Go to the group")
    expect(points_of(watcher, "Tonight", "Magpie")).to_have_text("2")


def test_a_class_is_searched_and_hides_no_setting_under_its_list(visitors):
    group = group_of([visitors.api.guest("Teacher")], by_name=[f"Pupil {number}" for number in range(1, 31)])
    leader = visit(visitors, f"{group.path}/people", group.leader)
    names = leader.page.locator(".members bdi")
    expect(names).to_have_text([f"Pupil {number}" for number in range(1, 11)])

    leader.fill("Find a name", "30")
    expect(names).to_have_text(["Pupil 30"])
    leader.fill("Find a name", "")
    leader.press("Show all 31")
    expect(names).to_have_count(31)


def test_nobody_is_asked_to_keep_a_group_of_bots(visitors):
    alone = sit(visitors, won_against_bots(visitors, visitors.api.guest("Otter")), 0)

    alone.sees("You win!")
    expect(alone.button("Keep this group")).to_have_count(0)


def test_a_group_is_started_from_nothing_and_found_by_its_code(visitors):
    visitors.expect_failed_request("404")
    otter = visit(visitors, "/")
    otter.press("Start a group")
    otter.page.get_by_role("dialog").get_by_label("Your name").fill("Otter")
    otter.fill("Name of the group", "<b>Family</b>")
    otter.press("Start it")
    code = otter.page.locator(".code").inner_text()

    lynx = visit(visitors, "/", visitors.api.guest("Lynx"))
    lynx.fill("Code or link", code.lower())
    lynx.click(lynx.page.get_by_role("button", name="Join", exact=True))
    lynx.press("Join the group")

    lynx.sees("A group of 2 players")
    expect(lynx.page.get_by_role("heading", level=1)).to_have_text("<b>Family</b>")


def test_an_outsider_is_told_why_a_link_lets_nobody_in(visitors):
    visitors.expect_failed_request("404")
    group = group_of(guests(visitors))
    leader, outsider = visit(visitors, f"{group.path}/people", group.leader), visit(visitors, group.path)
    outsider.sees("You are not in this group")

    leader.press("Close the group")
    leader.sees("Nobody: the group is closed.")
    outsider.page.goto(group.link)
    outsider.sees("This group is closed.")
    expect(outsider.button("Join the group")).to_have_count(0)

    leader.press("Make a new link")
    leader.confirm()
    leader.sees("The new link is on the group's page.")
    outsider.page.reload()
    outsider.sees("The link is wrong, or the group has a new one.")
    leader.page.goto(group.link)
    expect(leader.page).to_have_url(group.view()["join_url"])


def test_the_link_respects_the_login_policy(visitors, policy):
    group = group_of(guests(visitors))
    policy(login_required=True)
    heron = visit(visitors, group.link)
    expect(heron.text("Thursdays")).to_have_count(0)
    heron.fill("Your name", "Heron")
    heron.press("Join the group")
    heron.sees("A group of 4 players")

    policy(guests=False)
    wren = visit(visitors, group.link)
    wren.sees("Sign in to join")
    expect(wren.button("Join the group")).to_have_count(0)


def test_a_leader_bans_lets_back_in_shares_the_lead_and_changes_the_terms(visitors):
    visitors.expect_failed_request("403|404")
    people = guests(visitors)
    group = group_of(people)
    leader = visit(visitors, f"{group.path}/people", group.leader)
    leader.press("Change: Lynx")
    leader.press("Ban")
    leader.confirm()
    leader.sees("Banned")
    lynx = visit(visitors, group.link, people[2])
    lynx.press("Join the group")
    lynx.sees("A leader has banned you from this group.")

    leader.press("Let back in: Lynx")
    expect(leader.text("Banned")).to_have_count(0)
    lynx.press("Join the group")
    lynx.sees("A group of 3 players")
    leader.press("Change: Magpie")
    leader.press("Make a leader")
    leader.confirm()
    leader.sees("No longer a leader")
    leader.fill("Name of the group", "Fridays")
    leader.press("Change name")
    leader.sees("Saved.")
    leader.choose("On screen")
    leader.press("Use these penalties")
    expect(leader.page.locator(".setup .done")).to_have_text("Saved.")

    view = group.view()
    assert (view["name"], view["terms"]["plan"], len(view["leaders"])) == ("Fridays", "on-screen", 2)


def test_someone_who_was_added_by_name_gets_their_place_on_a_phone(visitors):
    group = group_of([visitors.api.guest("Otter")], by_name=["Granny"])
    leader = visit(visitors, f"{group.path}/people", group.leader)
    leader.press("Change: Granny")
    leader.press("Sign in their phone")

    granny = visit(visitors, "/")
    granny.fill("Code or link", leader.page.locator(".device-code .code").inner_text())
    granny.click(granny.page.get_by_role("button", name="Join", exact=True))

    granny.sees("You play as Granny.")
    expect(granny.page.get_by_role("region", name="Your groups")).to_contain_text("Thursdays")


def test_a_leader_reads_every_game_and_a_member_only_their_own(visitors):
    party = finish(dealt(visitors))
    circle = party.people[0].post("/circles", {"name": "Thursdays", "from_game": party.id}).ok
    path, heron = f"/circles/{circle['id']}", visitors.api.guest("Heron")
    heron.post("/circles/join", {"code": circle["code"]}).ok
    reader = visit(visitors, path, heron)
    reader.sees("Magpie beat Lynx")
    expect(reader.page.locator("a[href^='/games/'], a[href^='/players/']")).to_have_count(0)

    party.people[0].patch(f"{path}/members/{heron.player['id']}", {"leader": True}).ok
    reader.page.reload()
    with reader.page.expect_download() as download:
        reader.click(reader.page.get_by_role("region", name="Still owed").get_by_role("button", name="Download CSV"))
    assert "Lynx" in download.value.path().read_text()
    follow(reader, "Replay the game")
    expect(reader.page.locator(".open-table > li")).to_have_count(3)

    reader.page.goto(f"{path}/people")
    reader.click(reader.page.get_by_role("listitem").filter(has_text="Lynx").get_by_role("button", name="Remove"))
    reader.confirm()
    expect(reader.text("Lynx")).to_have_count(0)
    assert "Lynx" not in [row["label"] for row in heron.everything(f"{path}/standings")]


def test_a_groups_page_leads_to_its_own_tournament_and_no_other(visitors):
    leader, otter = visitors.api.register("groupleader"), visitors.api.guest("Otter")
    group = group_of([leader, otter])
    own = leader.post("/tournaments", {"name": "Class cup", "circle": group.id}).ok
    other = leader.post("/tournaments", {"name": "Town cup"}).ok
    otter.post("/tournaments/join", {"code": other["code"]}).ok

    link = visit(visitors, group.link, otter).page.get_by_role("link", name="Tournament:")

    expect(link).to_have_text(["Tournament: Class cup"])
    expect(link).to_have_attribute("href", f"/tournaments/{own['id']}")


def test_a_member_leaves_and_a_leader_deletes(visitors):
    people = guests(visitors)
    group = group_of(people)
    for person, way in [(people[1], "Leave the group"), (group.leader, "Delete the group")]:
        visitor = visit(visitors, f"{group.path}/people", person)
        visitor.press(way)
        visitor.confirm()
        visitor.sees("Don't be last.")
        expect(visitor.text("Your groups")).to_have_count(0)

    assert people[2].everything("/circles") == []
