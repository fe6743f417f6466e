"""A period's table is kept between reads, and must always be what adding it up afresh would give."""

import csv
from datetime import date
from random import Random
from uuid import UUID

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games import engine
from games.models import PointsChange
from games.rules.commands import Abort
from games.services import account_effects
from games.services.cleanup import clean_up
from games.stats import points_changes
from games.stats.points import Ranking, Score
from players import accounts
from players.models import Player
from tests.stats.scenes import played
from tests.support.api import PASSWORD
from tests.support.circles import Group, deal_sets
from tests.support.tournaments import Night, decide, show_up, show_up_to_sets
from tournaments import period_standings
from tournaments.models import Season

SEASON = "/seasons/winter/standings"


@pytest.fixture(autouse=True)
def _winter_has_been_read(api):
    Season.objects.create(slug="winter", name="Winter", first_day=date(2027, 1, 15), last_day=date(2027, 1, 15))
    assert api.everything(SEASON) == []


def table(reader):
    """By name: the rank, points and games. Pages of one row must agree with the CSV, which is made another way."""
    rows = reader.everything(f"{SEASON}?limit=1")
    lines = csv.DictReader(reader.get(f"{SEASON}?format=csv").content.decode("utf-8-sig").splitlines())
    assert [(line["rank"], line["decided_by"]) for line in lines] == [
        (str(row["rank"]), row["decided_by"] or "") for row in rows
    ]
    return {row["player"]["username"]: (row["rank"], row["points"], row["games"]) for row in rows}


def test_a_game_that_has_just_finished_counts_at_the_next_read(api, trio, clock):
    played(trio, clock)
    assert table(api) == {"ana": (1, 2, 1), "ben": (2, 1, 1), "cleo": (3, 0, 1)}

    played([trio[2], api.register("dora"), trio[1]], clock)

    assert table(api) == {"ana": (1, 2, 1), "cleo": (2, 2, 2), "dora": (3, 1, 1), "ben": (4, 1, 2)}


def test_a_read_adds_nothing_up_unless_something_has_changed(api, trio, clock):
    played(trio, clock)
    api.get(SEASON).ok

    with CaptureQueriesContext(connection) as queries:
        trio[0].get(SEASON).ok
        api.get("/standings?since=2027-01-15&until=2027-01-15").ok

    assert not [query for query in queries if "games_appearance" in query["sql"]]


def test_suspending_restoring_and_erasing_move_the_ranks_at_once(api, trio, clock):
    played(trio, clock)
    assert len(table(api)) == 3
    ana = Player.objects.get(username="ana")

    account_effects.suspend(ana)
    assert table(api) == {"ben": (1, 1, 1), "cleo": (2, 0, 1)}
    accounts.restore(ana)
    assert table(api)["ana"] == (1, 2, 1)
    trio[1].post("/me/erase", {"password": PASSWORD}).ok
    assert table(api) == {"ana": (1, 2, 1), "cleo": (2, 0, 1)}


def test_readers_who_share_a_table_each_see_their_own_rows_however_many_are_hidden(api, trio, clock):
    others = [api.register(f"other{number}") for number in range(5)]
    played([*others[:3], trio[0]], clock)
    played([*others[3:], trio[1]], clock)
    everyone = table(api)

    Player.objects.filter(username__startswith="other").update(private=True)

    assert table(api) == {name: everyone[name] for name in ("ana", "ben")}
    assert table(others[0]) == {name: everyone[name] for name in ("other0", "ana", "ben")}


def test_a_table_that_was_called_off_counts_as_soon_as_another_starts(api, night):
    off, other = night.seat()
    night.organiser.delete(show_up(off, [0, 1]).path).ok
    assert table(api) == {}

    show_up(other)

    assert list(table(api).values()) == [(1, 1, 1)] * 2


def test_a_guest_has_a_rank_as_soon_as_they_register(api, organiser, trio, clock):
    guest = api.guest("Wren")
    decide(show_up_to_sets(Night(organiser, [guest, *trio[:2]]).seat()[0]), clock, winner=guest, loser=trio[1])
    assert table(api)["ana"] == (1, 1, 1)

    guest.patch("/me", {"username": "wren", "password": PASSWORD}).ok

    assert table(api) == {"wren": (1, 2, 1), "ana": (2, 1, 1), "ben": (3, 0, 1)}


def test_a_circles_table_counts_once_whether_rated_or_beside_a_guest_and_real_cards_do_not(api, trio, clock):
    guest = api.guest("Wren")
    group = Group(trio[0], [*trio[1:], guest])
    group.play(trio, clock)
    assert table(api) == {"ana": (1, 2, 1), "ben": (2, 1, 1), "cleo": (3, 0, 1)}

    group.play([guest, *trio[:2]], clock)
    group.score(*(each.player["id"] for each in trio)).ok
    expected = {"ana": (1, 3, 2), "ben": (2, 1, 2), "cleo": (3, 0, 1)}
    assert table(api) == expected

    trio[2].post("/me/adopt", {"token": guest.token}).ok
    assert table(api) == expected
    trio[0].delete(group.path).ok
    period_standings.cached.cache_clear()
    assert table(api) == expected


def test_a_circles_game_that_was_aborted_counts_and_for_strangers_only_by_its_whole_day(api, trio):
    party = deal_sets(show_up(Group(trio[0], trio[1:]).sit(trio)))
    engine.order(party.id, Abort())

    assert list(table(api).values()) == [(1, 1, 1)] * 3
    assert api.everything("/standings?since=2027-01-15T07:00:00Z") == []
    assert len(trio[1].everything("/standings?since=2027-01-15T07:00:00Z")) == 3


def test_parts_of_days_are_added_to_the_whole_ones_for_their_reader_alone(api, trio, clock):
    played(trio, clock)
    clock.advance(86_400_000)
    played(trio, clock)
    period = "/standings?since=2027-01-15T07:00:00Z"

    assert [[row["games"] for row in reader.everything(period)] for reader in (api, trio[0], api)] == [
        [1, 1, 1],
        [2, 2, 2],
        [1, 1, 1],
    ]


def test_a_change_that_commits_after_a_later_one_is_not_missed():
    early, late = UUID(int=1), UUID(int=2)
    PointsChange.objects.create(pk=1, player_id=early, stamp=1)
    PointsChange.objects.create(pk=3, player_id=early, stamp=3)
    position = points_changes.end()
    PointsChange.objects.create(pk=5, player_id=early, stamp=5)
    position = points_changes.since(position).position

    for pk in (4, 2):
        PointsChange.objects.create(pk=pk, player_id=late, stamp=pk)
        _, players, position = points_changes.since(position)
        assert players == {late}

    assert points_changes.since(position) == (set(), set(), (5, 5, frozenset()))


def test_a_log_that_was_restored_or_has_run_far_ahead_is_not_followed():
    points_changes.note_player(UUID(int=1))
    position = points_changes.end()
    points_changes.note_games([UUID(int=1)] * points_changes.MOST_CHANGES)
    assert points_changes.since(position) is None

    position = points_changes.end()
    PointsChange.objects.filter(pk=position.latest).update(stamp=1)
    assert points_changes.since(position) is None


def test_the_clean_up_keeps_only_the_end_of_the_log_and_no_reader_misses_a_change(api, trio, clock, monkeypatch):
    monkeypatch.setattr(points_changes, "MOST_CHANGES", 3)
    monkeypatch.setattr(points_changes, "_MOST_OVERTAKEN_BY", 2)
    played(trio, clock)
    points_changes.note_games([UUID(int=1)] * 6)
    recent = points_changes.end()
    points_changes.note_player(UUID(int=2))

    clean_up()

    assert PointsChange.objects.count() == 5
    assert points_changes.since(recent).players == {UUID(int=2)}
    assert len(table(api)) == 3


def test_a_ranking_that_is_changed_bit_by_bit_equals_one_made_at_once():
    dice, ranking, scores = Random(1), Ranking(), {}
    for _ in range(200):
        changed = [UUID(int=number << 70) for number in dice.sample(range(12), 3)]
        new = [Score(player_id, 3, dice.randrange(2), dice.randrange(2)) for player_id in changed[1:]]
        scores.pop(changed[0], None)
        scores |= {score.player_id: score for score in new}
        before, earlier = list(ranking.after()), ranking
        ranking = ranking.replacing(changed, new)

        assert list(ranking.after()) == sorted(scores.values(), key=Score.key)
        assert list(earlier.after()) == before
