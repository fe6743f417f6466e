"""One game over HTTP and one in a browser, on a real server. The rest of their kind are in tests/release."""

import random

import pytest
from playwright.sync_api import expect

from tests.support.game_page import UNHURRIED, Person
from tests.support.playing import guests, miss_a_window, who_applied_deadline
from tests.support.streams import Stream


def test_friends_play_a_whole_game_and_the_server_closes_a_missed_window(server):
    party, asleep = miss_a_window(guests(*[server.url()] * 3))

    with Stream(server.url(), f"{party.path}/stream?after=0", party.people[0].token) as stream:
        assert who_applied_deadline(server, party, "reacting") == ["web"]
        settled = party.play_until_settled()
        assert stream.through(settled["seq"]) == party.events()

    assert [(result["loser"], result["reason"]) for result in settled["results"]] == [(asleep, "missed")]
    assert settled["punishment"]["status"] == "served"
    assert "Traceback" not in server.log("web")


@pytest.mark.needs("chromium")
def test_a_first_visitor_plays_bots(visitors):
    visitor = Person(visitors.arrive())
    quick_bots = {"post_data": {"options": UNHURRIED}}  # the page's own table differs only in pace
    visitor.page.route("**/api/v1/games", lambda route: route.continue_(**quick_bots))
    for step in ("Play against bots", "I know how to play", "Ready"):
        visitor.press(step)
    expect(visitor.page.get_by_role("list", name="Seats").get_by_role("listitem")).to_have_count(4)

    visitors.expect_failed_request("409")  # a pass can cross a bot's Fire
    while not visitor.blaze.is_visible():
        expect(visitor.text("Your turn").or_(visitor.blaze)).to_be_visible()
        visitor.page.keyboard.press(str(random.randint(1, 4)))
    visitor.slam()

    visitor.sees("slammed last")
