"""One device, and one child after another."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import click
from tests.support.game_page import Person
from tests.support.members import cards_for
from tests.support.scenes import (
    gather,
)
from tests.support.tournaments import Night

pytestmark = pytest.mark.needs("chromium")


@pytest.fixture(scope="module")
def cards(server):
    return cards_for(["Grey Heron", "Little Owl"], server)


@pytest.fixture
def tablet(visitors):
    return Person(visitors.arrive())


def scan(tablet, code):
    tablet.page.goto(f"/account#code={code}")


def is_ready_to_play_as(tablet, name):
    tablet.sees(f"You play as {name}.")
    expect(tablet.button("Play against bots")).to_be_visible()


def host_as_a_guest(visitors, tablet, name):
    tablet.fill("Your name", name)
    tablet.press("Open a table")
    tablet.sees("Your table")
    return visitors.api_of(tablet.page)


@pytest.mark.ci
def test_children_take_turns_with_their_cards_and_each_lands_on_play(visitors, tablet, cards):
    earlier = []
    for name in ("Grey Heron", "Little Owl", "Grey Heron", "Grey Heron"):
        scan(tablet, cards[name])
        is_ready_to_play_as(tablet, name)
        earlier.append(visitors.api_of(tablet.page))

    assert [each.get("/me").status for each in earlier] == [401, 401, 401, 200]


def test_a_card_that_fails_offers_nothing_of_the_account_that_is_signed_in(visitors, tablet, cards):
    visitors.expect_failed_request("401.*/tokens")
    scan(tablet, cards["Grey Heron"])
    is_ready_to_play_as(tablet, "Grey Heron")

    scan(tablet, "BBBB-BBBB-BBBB-BBBB")

    tablet.sees("wrong, used or too old")
    expect(tablet.page.get_by_role("main").get_by_role("button")).to_have_text(["Use the code", "Not you?"])


def test_a_card_asks_by_name_about_the_guest_before_it_who_can_come_back(visitors, tablet, cards):
    lynx = host_as_a_guest(visitors, tablet, "Lynx")
    scan(tablet, cards["Little Owl"])
    tablet.sees("Did you play here as Lynx?")

    tablet.press("No, just sign in as Little Owl")

    is_ready_to_play_as(tablet, "Little Owl")
    assert len(lynx.everything("/games?mine=true")) == 1
    click(tablet.page.get_by_role("link", name="Account"))
    tablet.press("Continue as Lynx")
    expect(tablet.page.get_by_role("link", name="Return")).to_be_visible()


def test_a_guest_who_uses_another_guests_code_loses_nothing(visitors, tablet):
    lynx = host_as_a_guest(visitors, tablet, "Lynx")
    scan(tablet, visitors.api.guest("Otter").post("/me/sign-in-codes").ok["code"])

    tablet.press("Sign in as Otter")

    is_ready_to_play_as(tablet, "Otter")
    tablet.page.goto("/account")
    tablet.press("Continue as Lynx")
    is_ready_to_play_as(tablet, "Lynx")
    assert visitors.api_of(tablet.page).token == lynx.token


@pytest.mark.parametrize("lost", ["the request", "the answer"])
def test_bringing_a_guests_games_can_be_tried_again_after_a_dropped_connection(visitors, tablet, lost):
    visitors.expect_failed_request("ERR_FAILED|400.*/adopt")
    lynx, owner = host_as_a_guest(visitors, tablet, "Lynx"), visitors.api.register(lost.replace(" ", "-"))
    scan(tablet, owner.post("/me/sign-in-codes").ok["code"])
    tablet.page.route("**/me/adopt", lambda call: (lost == "the answer" and call.fetch(), call.abort()), times=1)
    tablet.press("Yes, bring the games of Lynx")
    tablet.sees("could not be reached")
    assert visitors.api_of(tablet.page).token == lynx.token

    tablet.press("Try again")

    is_ready_to_play_as(tablet, owner.player["display_name"])
    assert len(owner.everything("/games?mine=true")) == 1
    assert tablet.page.evaluate("localStorage['vatra.earlier-guests']") == "[]"


@pytest.mark.parametrize("what", ["table", "tournament"])
def test_every_join_page_lets_the_next_child_say_that_it_is_not_them(visitors, tablet, cards, what):
    made = gather(visitors) if what == "table" else Night(visitors.api.register("runs-the-night"))
    scan(tablet, cards["Grey Heron"])
    is_ready_to_play_as(tablet, "Grey Heron")
    tablet.page.goto(made.view()["join_url"])

    tablet.press("Not you?")
    tablet.fill("Your name", "Wren")
    with tablet.page.expect_request("**/guests") as asked, tablet.page.expect_response("**/api/**/join*"):
        tablet.press("Join the table" if what == "table" else "Agree and join")

    view = made.view()
    assert view["seats" if what == "table" else "entrants"][-1]["display_name"] == "Wren"
    assert asked.value.post_data_json["code"] == view["code"]


@pytest.mark.ci
def test_a_player_hides_from_strangers_on_the_account_page(visitors):
    person = Person(visitors.arrive("/account", visitors.api.register("hermit")))

    person.press("Hide me from strangers")

    person.sees("Only staff and those you play with.")
    assert visitors.api.get("/players/hermit").status == 404
