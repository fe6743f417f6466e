"""One game over HTTP and one in a browser, on a real server. The rest of their kind are in tests/release."""

import csv
from io import StringIO

import pytest
from playwright.sync_api import expect

from tests.support.api import Api, over_http
from tests.support.game_page import Person
from tests.support.playing import deal_a_short_hand, miss_a_window, who_applied_deadline
from tests.support.scenes import UNHURRIED, stack_the_cards
from tests.support.streams import Stream
from tests.support.tables import Party


def test_the_server_closes_a_missed_window_and_friends_play_to_the_end(server):
    party = miss_a_window(server.url())

    with Stream(server.url(), f"{party.path}/stream?after=0", party.people[0].token) as stream:
        assert who_applied_deadline(server, party, "reacting") == ["web"]
        settled = party.play_until_settled()
        assert stream.through(settled["seq"]) == party.events()

    assert [(result["loser"], result["reason"]) for result in settled["results"]] == [(2, "missed")]
    assert settled["punishment"]["status"] == "served"
    assert "Traceback" not in server.log("web")


def test_a_real_server_streams_csv_in_any_script(server):
    api = Api(over_http(server.url()))
    names = ["=1+1", 'Жар, "火"', "نار 🔥"]
    people = [api.register(f"p{n}", display_name=name) for n, name in enumerate(names)]
    deal_a_short_hand(Party.gather(people)).play_until("finished")

    answer = people[0].get("/players/p0/games?format=csv")

    assert answer.headers["Transfer-Encoding"] == "chunked"
    assert answer.headers["Content-Disposition"] == 'attachment; filename="vatra-games-p0.csv"'
    rows = csv.DictReader(StringIO(answer.content.decode("utf-8-sig")))
    assert [row["players"] for row in rows] == ["'" + "; ".join(names)]


@pytest.mark.needs("chromium")
def test_a_first_visitor_plays_bots(visitors):
    visitor = Person(visitors.arrive())

    def deal_a_bot_the_aces(start):
        stack_the_cards(Party([visitors.api_of(visitor.page)], start.request.url.split("/")[-2]))
        start.continue_()

    unhurried = {"post_data": {"options": UNHURRIED}}  # the page's own table differs only in pace
    visitor.page.route("**/api/v1/games", lambda route: route.continue_(**unhurried))
    visitor.page.route("**/start", deal_a_bot_the_aces)
    for step in ("Play against bots", "I know how to play", "Ready"):
        visitor.press(step)
    expect(visitor.page.get_by_role("list", name="Seats").get_by_role("listitem")).to_have_count(4)

    visitor.sees("Your turn")
    visitor.page.keyboard.press("1")
    visitor.slams_last()

    visitor.sees("slammed last")
