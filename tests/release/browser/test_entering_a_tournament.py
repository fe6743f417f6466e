"""Ways into a tournament: through a circle, and as a guest who then uses her card."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import stop_clock
from tests.support.game_page import Person
from tests.support.members import cards_for, scan
from tests.support.scenes import night_of, play_a_round

pytestmark = pytest.mark.needs("chromium")


def join_as_a_guest(visitors, night, name):
    phone = Person(visitors.arrive(night.view()["join_url"]))
    phone.fill("Your name", name)
    phone.press("Agree and join")
    phone.sees("You are in")
    return phone


def test_a_circles_member_enters_with_one_tap_and_an_outsider_is_told_why_not(visitors):
    visitors.expect_failed_request("403")
    leader, member = visitors.api.register("leads-4b"), visitors.api.guest("Otter")
    circle = leader.post("/circles", {"name": "Class 4b", "plan": "fitness"}).ok
    member.post("/circles/join", {"code": circle["code"]}).ok
    organiser = Person(visitors.arrive(f"/tournaments/new?circle={circle['id']}", leader))
    organiser.sees("For Class 4b.")
    organiser.fill("Name of the tournament", "Spring cup")
    organiser.press("Open the big screen")
    organiser.sees("Nobody has joined yet.")
    (made,) = leader.everything("/tournaments")
    assert (made["circle"], made["terms"]["plan"]) == (circle["id"], "fitness")

    phone = Person(visitors.arrive("/", member))
    phone.sees(made["terms"]["penalties"]["hearts"])
    phone.press("Agree and join")
    phone.sees("You are in")

    stranger = Person(visitors.arrive(made["join_url"]))
    stranger.sees("for the members of one group")
    expect(stranger.button("Agree and join")).to_have_count(0)
    outsider = Person(visitors.arrive(made["join_url"], visitors.api.guest("Lynx")))
    outsider.press("Agree and join")
    outsider.sees("for the members of one group")
    organiser.sees("1 player has joined")


def test_a_guest_who_uses_her_card_keeps_her_entry_and_her_points(visitors, server):
    card = cards_for(["Mia Horvat"], server)["Mia Horvat"]
    night, _ = night_of(visitors, 2)
    phone = join_as_a_guest(visitors, night, "Mia")
    guest = visitors.api_of(phone.page)
    night.people[guest.player["id"]] = guest
    phone.page.goto("/rules")
    play_a_round(night)
    points = night.points()[guest.player["id"]]

    phone.page.goto(f"/account#code={card}")
    phone.press("Yes, bring the games of Mia")
    phone.sees("After round 1 of 3")
    night.do("rounds").ok

    expect(phone.button("I am here")).to_be_visible()
    assert {each["label"]: each["points"] for each in night.standings()}["Mia Horvat"] == points


@pytest.mark.parametrize("table_size", [3, 7], ids=["two tables", "one table"])
def test_a_child_who_was_seated_twice_becomes_one_and_holds_up_no_table(visitors, server, table_size):
    name = f"Ana {table_size}"
    card = cards_for([name], server)[name]
    night, others = night_of(visitors, 6, table_size=table_size)
    night.enter(scan(visitors.api, card))
    phone = join_as_a_guest(visitors, night, "Annie")
    night.do("rounds").ok
    expect(phone.button("I am here")).to_be_visible()

    phone.page.goto(f"/account#code={card}")
    phone.press("Yes, bring the games of Annie")
    phone.press("I am here")
    for person in others:
        person.post(f"/games/{person.get(night.path).ok['you']['game']}/agree", {"revision": 1}).ok

    phone.sees("Hand 1")
    view = night.view()
    assert {table["phase"] for table in view["tables"]} == {"passing"}
    assert len(view["entrants"]) == 7


def test_a_called_phone_shows_its_tables_number_and_waits_its_turn_before_it_tries_a_stream(visitors):
    night, people = night_of(visitors, 3)
    phone = Person(visitors.arrive(night.path, people[0]))
    phone.sees("You are in")
    phone.page.context.route_web_socket("**/socket", lambda socket: None)
    streams = []
    phone.page.on("request", lambda request: "/api/v1/games/" in request.url and streams.append(request.url))
    stop_clock(phone.page)

    night.seat()

    expect(phone.page.get_by_role("heading", level=1)).to_have_text("Table 1")
    phone.page.clock.run_for(3000)
    assert streams == []
    phone.page.clock.run_for(3500)
    phone.page.clock.resume()
    expect(phone.button("I am here")).to_be_visible()
