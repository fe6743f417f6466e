"""A tournament on two web processes."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support import contract
from tests.support.api import Api, in_a_crowd, over_http
from tests.support.stack import Stack
from tests.support.tables import Party
from tests.support.tournaments import Night, show_up

pytestmark = pytest.mark.needs("postgres", "redis-server")

UNHURRIED = {"turn_seconds": 600, "reaction_seconds": 30}


@pytest.fixture(scope="module")
def servers():
    with Stack() as stack:
        stack.postgres()
        stack.redis()
        stack.web("east")
        stack.web("west")
        yield stack
        assert "Traceback" not in stack.log("east") + stack.log("west")


@pytest.fixture(scope="module")
def organiser(servers):
    return Api(over_http(servers.url("east"))).register("organiser")


def guests(servers, count):
    return [Api(over_http(servers.url(("east", "west")[number % 2]))).guest() for number in range(count)]


def test_a_stream_shows_what_another_process_changes_and_ends_with_its_token(servers, organiser):
    *others, first = guests(servers, 2) + guests(servers, 2)[1:]  # who calls the west, as their stream does
    night = Night(organiser, [first], rounds=1, options=UNHURRIED)
    url, token = f"{servers.url('west')}/api/v1{night.path}/stream", {"Authorization": f"Bearer {first.token}"}
    with httpx.stream("GET", url, headers=token, timeout=30, trust_env=False) as stream:
        views = (json.loads(line[6:]) for line in stream.iter_lines() if line.startswith("data: "))

        def until(holds):
            view = next(filter(holds, views))
            contract.check_shape("TournamentView", view)
            return view

        assert next(views) == first.get(night.path).ok
        for person in others:
            night.enter(person)
        until(lambda view: [each["agreed"] for each in view["entrants"]] == [True] * 3)
        (party,) = night.seat()
        assert until(lambda view: view["tables"])["you"]["game"] == party.id
        show_up(party, [0])
        until(lambda view: view["tables"][0]["players"][0]["present"])
        show_up(party, [1, 2])
        until(lambda view: view["tables"][0]["phase"] == "passing")
        party.play_until("finished")
        until(lambda view: view == first.get(night.path).ok)
        first.delete("/tokens/current").ok
        assert list(views) == []


def test_clicks_at_once_seat_one_round_and_tables_that_end_at_once_decide_it_once(servers, organiser):
    people = [Api(in_a_crowd(servers.url(web))).guest() for web in ("east", "west") * 12]
    night = Night(organiser, rounds=1, table_size=3, options=UNHURRIED)
    laptops = [Api(in_a_crowd(servers.url(web)), organiser.token) for web in ("east", "west")] * 2

    with ThreadPoolExecutor(8) as together:
        list(together.map(night.enter, people))
        statuses = together.map(lambda laptop: laptop.post(f"{night.path}/rounds").status, laptops)
        assert sorted(statuses) == [201, 409, 409, 409]
        played, *waiting = night.view()["tables"]  # a round in which no table starts would be seated again
        party = Party([night.people[each["player_id"]] for each in played["players"]], played["game"])
        show_up(party).play_until("finished")
        paths = [f"/games/{table['game']}" for table in waiting]
        list(together.map(lambda laptop, path: laptop.delete(path).ok, laptops * 2, paths))

    assert (len(paths), night.view()["phase"]) == (7, "finished")
    finishes = "SELECT count(*) FROM notifications_entry WHERE type = 'tournament.finished' AND subject = %s"
    assert servers.sql(finishes, night.id) == [(1,)]


def test_an_evening_goes_on_through_a_restart(servers, organiser):
    night = Night(organiser, guests(servers, 6), rounds=2, table_size=3, options=UNHURRIED)
    playing, waiting = night.seat()
    show_up(playing), show_up(waiting, [0])

    for web in ("east", "west"):
        servers.stop(web)
        servers.web(web)

    for party in (playing, show_up(waiting, [1, 2])):
        party.play_until("finished")
    assert (sum(night.points().values()), night.do("rounds").status) == (6, 201)
