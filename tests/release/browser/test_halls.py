"""A phone that comes in with a crowd, and whose request the server sheds."""

import pytest

from tests.support.game_page import Person
from tests.support.members import cards_for
from tests.support.tournaments import Night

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
