"""A phone that comes in with a crowd: it asks for little, and repeats a request that the server sheds."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import click
from tests.support.game_page import Person
from tests.support.members import cards_for
from tests.support.scenes import UNHURRIED, finish, stack_the_cards
from tests.support.tournaments import Night, show_up

pytestmark = pytest.mark.needs("chromium")


def phone_turned_away_twice(visitors, route, page="/"):
    phone = Person(visitors.arrive(page))
    visitors.expect_failed_request(f"503.*{route}")
    busy = {"status": 503, "code": "unavailable"}
    phone.page.route(f"**{route}", lambda call: call.fulfill(status=503, json=busy), times=2)
    return phone


def test_a_card_is_scanned_only_once(visitors, server):
    card = cards_for(["Sand Martin"], server)["Sand Martin"]
    phone = phone_turned_away_twice(visitors, "/tokens")

    phone.page.goto(f"/account#code={card}")

    phone.sees("You play as Sand Martin.")


def test_a_guest_joins_a_tournament_with_one_press(visitors):
    night = Night(visitors.api.register("runs-the-hall"))
    phone = phone_turned_away_twice(visitors, "/guests", night.view()["join_url"])

    phone.fill("Your name", "Wren")
    phone.press("Agree and join")

    phone.sees("You are in")
    assert [each["display_name"] for each in night.view()["entrants"]] == ["Wren"]


def test_a_phone_in_a_hall_asks_only_for_the_small_view_and_the_organiser_gets_everyone(visitors):
    night = Night(visitors.api.register("runs-a-big-hall"), table_size=13, options=UNHURRIED)
    for number in range(44):
        night.enter(visitors.api.guest(f"Child {number}"))
    phone, asked = Person(visitors.arrive()), []
    phone.page.on("request", lambda request: "/api/v1/tournaments" in request.url and asked.append(request.url))
    phone.page.goto(f"/join/{night.code}")
    phone.fill("Your name", "Wren")
    phone.press("Agree and join")
    phone.sees("45 players have joined")
    wren = visitors.api_of(phone.page)
    night.people[wren.player["id"]] = wren

    parties = night.seat()
    number = next(number for number, party in enumerate(parties, start=1) if wren in party.people)
    expect(phone.page.get_by_role("heading", level=1)).to_have_text(f"Table {number}")
    phone.page.goto("/")
    phone.sees("Round 1 of 3")
    for party in parties:
        finish(show_up(stack_the_cards(party)))
    phone.page.goto(parties[number - 1].path)
    click(phone.page.get_by_role("link", name="Standings"))
    expect(phone.page.locator(".ranked .own")).to_be_visible()
    assert phone.page.locator(".ranked tbody tr").count() <= 11
    organiser = Person(visitors.arrive(night.path, night.organiser))
    expect(organiser.page.locator(".ranked tbody tr")).to_have_count(45)
    organiser.press("Next round")

    expect(phone.button("I am here")).to_be_visible()
    assert [url for url in asked if "view=small" not in url] == []
