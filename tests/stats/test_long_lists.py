"""Lists whose rows are quicker stored than played. A season's games cover the others."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Hand, Pass, PunishmentPlan, Rating, Reaction, Result, Rivalry
from players.models import Player
from tests.stats.scenes import played


@pytest.fixture
def crowd(trio):
    """A hundred players with equal ratings, whom Ana has met."""
    players = Player.objects.bulk_create(Player(username=f"p{n}", display_name="P") for n in range(100))
    Rating.objects.bulk_create(Rating(player=each, mu=25, sigma=8, value=1500, games=1) for each in players)
    Rivalry.objects.bulk_create(
        Rivalry(player_id=trio[0].player["id"], opponent=each, with_private=False, met=1) for each in players
    )


def assert_as_many_queries_for_5_as_for_100(caller, path):
    caller.get(path).ok
    counts = []
    for rows in (5, 100):
        with CaptureQueriesContext(connection) as queries:
            assert len(caller.get(f"{path}?limit={rows}").ok["results"]) == rows
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("path", ["/leaderboard", "/players/ana/opponents"])
def test_lists_of_players_take_no_query_per_row(api, crowd, path):
    assert_as_many_queries_for_5_as_for_100(api, path)


def test_the_leaderboards_csv_has_every_rated_player(api, crowd):
    Rating.objects.filter(player__username="p7").update(value=1600)

    lines = api.get("/leaderboard?format=csv&separator=semicolon").content.decode("utf-8-sig").splitlines()

    assert lines[:2] == ['"rank";"username";"display_name";"rating";"games"', '1;"p7";"P";1600;1']
    assert [line.partition(";")[0] for line in lines[2:]] == ["2"] * 99


def test_equal_ratings_share_a_rank_and_are_listed_once_each_across_pages(api, crowd):
    standings = api.everything("/leaderboard?limit=30")

    assert [each["rank"] for each in standings] == [1] * 100
    assert len({each["player"]["id"] for each in standings}) == 100


def test_plans_take_no_query_per_row(api):
    texts = dict.fromkeys(("spades", "hearts", "diamonds", "clubs"), "Sing") | {"contact": False}
    PunishmentPlan.objects.bulk_create(PunishmentPlan(slug=f"p{n}", name=f"P{n}", **texts) for n in range(100))

    assert_as_many_queries_for_5_as_for_100(api, "/punishment-plans")


def test_hands_take_no_query_per_row(trio, clock):
    party = played(trio, clock)
    first = Hand.objects.get()
    common = {"game_id": party.id, "dealer": 0, "deal": first.deal, "dealt_at": first.dealt_at}
    hands = Hand.objects.bulk_create(
        Hand(id=Hand.id_of(party.id, n), number=n, ended_at=first.ended_at, **common) for n in range(2, 101)
    )
    results = Result.objects.bulk_create(Result(hand=hand, winner=0, loser=1, reason="missed") for hand in hands)
    Reaction.objects.bulk_create(Reaction(result=result, seat=1, by_fire=False) for result in results)
    move = {"giver": 0, "receiver": 1, "card": "AS", "refused": False, "auto": False, "at": first.dealt_at}
    Pass.objects.bulk_create(Pass(hand=hand, seq=hand.number, **move) for hand in hands)

    assert_as_many_queries_for_5_as_for_100(trio[0], f"{party.path}/hands")
