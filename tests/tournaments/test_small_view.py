"""What a phone in a hall reads."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.live.followers import Follower
from games.selectors.access import Viewer
from players.models import Player
from tests.support.tournaments import Night, show_up
from tournaments import live, snapshots, standings
from tournaments.models import Entrant
from tournaments.shapes import MOST_IN_A_SMALL_VIEW

LISTS = ("entrants", "tables", "finalists", "banned")


def crowd(night, count, **fields):
    guests = Player.objects.bulk_create(
        Player(username=f"child{count}-{each}", display_name=f"Child {each}", guest=True) for each in range(count)
    )
    Entrant.objects.bulk_create(Entrant(tournament_id=night.id, player=each, **fields) for each in guests)


@pytest.fixture
def hall(night):
    """Only the eight have agreed."""
    crowd(night, MOST_IN_A_SMALL_VIEW - 7)
    return night


def test_a_club_evenings_small_view_is_the_whole(night, people):
    crowd(night, MOST_IN_A_SMALL_VIEW - 8)
    night.play_a_round()

    assert people[0].get(f"{night.path}?view=small").ok == people[0].get(night.path).ok
    assert people[0].get(f"{night.path}/standings?view=small").ok["results"] == night.standings()


def test_in_a_hall_every_route_leaves_out_the_lists_and_nothing_else(hall, people):
    party, _ = hall.seat()
    phone = party.people[0]
    whole = phone.get(hall.path).ok

    views = [
        phone.get(f"{hall.path}?view=small").ok,
        *phone.get("/tournaments?view=small").ok["results"],
        phone.post("/tournaments/join?view=small", {"code": hall.code}).ok,
        phone.post(f"{hall.path}/agree?view=small").ok,
        json.loads(phone.get(f"{hall.path}/stream?view=small").content.removeprefix(b"data:")),
    ]

    assert views == [whole | {"abridged": True} | {name: [] for name in LISTS}] * 5
    assert whole["counts"] == {"entrants": 41, "agreed": 8, "unranked": 0, "tables": 2, "tables_in_play": 2}
    assert [whole["you"][each] for each in ("game", "table", "table_phase")] == [party.id, 1, "lobby"]


def test_a_misspelt_view_changes_nothing(night, people, unchanged):
    with unchanged():
        assert people[0].post(f"{night.path}/leave?view=tiny").invalid_fields == ["view"]


def test_a_halls_standings_have_the_best_and_your_own_and_are_added_up_once(api, hall, monkeypatch):
    hall.play_a_round()
    hall.enter(late := api.guest())
    everyone = hall.standings()
    monkeypatch.setattr(standings, "_added_up", None)

    own = [each for each in everyone[10:] if each["player"]["id"] == late.player["id"]]
    assert late.get(f"{hall.path}/standings?view=small").ok == {"results": everyone[:10] + own, "next": None}
    assert api.everything(f"{hall.path}/standings?code={hall.code}") == everyone
    assert len(everyone) == 42


def test_a_phones_cost_does_not_grow_with_the_hall(organiser, people):
    def cost(others):
        night = Night(organiser, people[:1])
        crowd(night, others, agreed_to=1)
        night.do("rounds").ok
        with CaptureQueriesContext(connection) as queries:
            return len(people[0].get(f"{night.path}?view=small").content), len(queries)

    (few_bytes, few_queries), (many_bytes, many_queries) = cost(49), cost(199)

    assert (many_queries, many_bytes) == (few_queries, pytest.approx(few_bytes, abs=5))


def test_a_stream_tells_at_once_what_concerns_its_reader_and_the_rest_later(hall, people, monkeypatch):
    now = [0]
    monkeypatch.setattr(live, "monotonic", lambda: now[0])
    reader = live._Reader(Follower(Viewer(people[0].player["id"], ""), None), small=True)

    def hears():
        latest = snapshots.load(hall.id)
        return reader.is_due(latest) and bool(reader.frame(latest))

    assert hears()
    people[1].post(f"{hall.path}/leave").ok
    assert not hears()
    now[0] += 1
    assert (hears(), hears()) == (True, False)
    own, other = sorted(hall.seat(), key=lambda party: people[0] not in party.people)
    assert hears()
    show_up(own).play_until("finished")
    assert hears()
    show_up(other)
    assert not hears()
    other.play_until("finished")
    assert hears()
