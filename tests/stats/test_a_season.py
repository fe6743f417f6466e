"""Two hundred games, played once for the module and rolled back after it."""

import csv
from io import StringIO
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import F, Sum
from django.test import Client
from django.test.utils import CaptureQueriesContext

from games import engine
from games.models import Appearance, FinishCount, Rating, Rivalry, Statistics
from games.rules.commands import CallFire
from games.selectors import snapshots
from games.services import account_effects
from games.stats.rebuilding import rebuild
from players.models import Player
from tests.stats import reckoning as r
from tests.stats.scenes import QuickClub
from tests.support.api import PASSWORD, Api

pytestmark = pytest.mark.django_db
GAMES = 200


@pytest.fixture(scope="module")
def season(django_db_setup, django_db_blocker):
    second_fires, play = set(), engine.play

    def noting_second_fires(game_id, player_id, move):
        if isinstance(move, CallFire) and (table := snapshots.load(game_id)).state.current_hand.fire:
            second_fires.add((table.id, table.state.current_hand.number, player_id))
        return play(game_id, player_id, move)

    with django_db_blocker.unblock(), transaction.atomic():
        club = QuickClub(players=5)
        guest = list(club.members)[-1]
        Player.objects.filter(pk=guest).update(guest=True)
        with patch.object(engine, "play", noting_second_fires):
            club.play_a_month(GAMES, lambda: None)
        games = r.read_games(Api(), "created_at")
        names = {player_id: member.player.username for player_id, member in club.members.items()}
        ratings = r.rating_histories(games, {guest})
        yield SimpleNamespace(games=games, names=names, guest=guest, ratings=ratings, second_fires=second_fires)
        transaction.set_rollback(True)


def signed_in(username):
    return Api(**Api().post("/tokens", {"username": username, "password": PASSWORD}).ok)


def test_the_season_has_games_of_every_kind(season):
    hands = [hand for game in season.games for hand in game["hands"]]

    assert len(season.games) >= 200
    assert season.second_fires
    assert {hand["result"]["reason"] for hand in hands if hand["result"]} == {"last", "missed"}
    assert sum(len(hand["passes"]) for hand in hands) > 50
    assert {r.has_bots(game) for game in season.games} == {True, False}
    assert season.ratings.keys() == season.names.keys() - {season.guest}


@pytest.mark.parametrize("query", ["", "?bots=false", "?bots=FALSE"])
def test_statistics_equal_those_worked_out_from_the_hands(season, query):
    games = [game for game in season.games if not (query and r.has_bots(game))]
    for player_id, username in season.names.items():
        rating = season.ratings.get(player_id, [None])[-1]
        rank = rating and 1 + sum(history[-1] > rating for history in season.ratings.values())
        expected = r.totals(games, player_id, season.second_fires) | {"rating": rating, "rank": rank}

        assert Api().get(f"/players/{username}/stats{query}").ok == expected


def test_ratings_over_time_equal_openskills(season):
    for player_id, history in season.ratings.items():
        username = season.names[player_id]
        points = signed_in(username).everything(f"/players/{username}/ratings")

        assert [point["rating"] for point in reversed(points)] == history


def test_records_against_opponents_equal_those_worked_out(season):
    public = [game for game in season.games if game["visibility"] == "public"]
    for player_id, username in season.names.items():
        assert r.served_opponents(signed_in(username), username) == r.opponents(season.games, player_id)
        assert r.served_opponents(Api(), username) == r.opponents(public, player_id)


def test_ranks_run_on_across_the_leaderboards_pages(season):
    standings = Api().everything("/leaderboard?limit=2")

    assert [each["rank"] for each in standings] == [1, 2, 3, 4]
    assert [each["rating"] for each in standings] == sorted((h[-1] for h in season.ratings.values()), reverse=True)
    assert {each["player"]["id"]: each["games"] for each in standings} == {
        player_id: len(history) for player_id, history in season.ratings.items()
    }


def test_the_finish_counts_add_up_to_the_games(season):
    assert FinishCount.objects.aggregate(all=Sum("games"))["all"] == len(season.games)


def wipe(season):
    for model in r.COUNTED:
        model.objects.all().delete()


def corrupt(season):
    Statistics.objects.update(games=F("games") + 7, best_reaction_ms=1)
    Rating.objects.update(mu=1, value=9000)
    Rivalry.objects.update(wins=99, met=1)
    FinishCount.objects.update(games=3)
    Appearance.objects.update(outcome="won", public=True, rating=1, punishment_status="served")
    stranger = Player.objects.create(username="stranger", display_name="Stranger")
    Appearance.objects.filter(pk=Appearance.objects.earliest("pk").pk).update(player=stranger)


def register_the_guest_and_erase_a_member(season):
    Player.objects.filter(pk=season.guest).update(guest=False)
    account_effects.erase(Player.objects.get(username="otter"))
    wipe(season)


@pytest.mark.parametrize("damage", [wipe, corrupt, register_the_guest_and_erase_a_member])
def test_a_rebuild_reaches_exactly_the_same_figures(season, damage):
    counted = r.stored_figures()
    damage(season)
    assert r.stored_figures() != counted

    rebuild()

    assert r.stored_figures() == counted
    for outcome, copy, status in Appearance.objects.values_list(
        "outcome", "punishment_status", "game__punishment__status"
    ):
        assert copy == ("" if outcome == "safe" else status)


def test_rebuild_stats_shows_a_progress_bar(season):
    out, bar, games = StringIO(), StringIO(), len(season.games)

    call_command("rebuild_stats", stdout=out, stderr=bar)

    assert "100%|" in bar.getvalue()
    assert f"{games}/{games}" in bar.getvalue()
    assert out.getvalue() == f"Rebuilt the statistics of {games} games.\n"


def busiest(season):
    player_id = max(season.ratings, key=lambda each: sum(each in r.people(game) for game in season.games))
    return season.names[player_id], [game["id"] for game in reversed(season.games) if player_id in r.people(game)]


def test_a_history_pages_through_each_game_once_newest_first(season):
    username, game_ids = busiest(season)

    assert [game["id"] for game in signed_in(username).everything(f"/players/{username}/games")] == game_ids


def test_csv_reads_its_games_a_batch_at_a_time(season, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr("vatra_service.api.paging.in_batches.__defaults__", (50,))
    username, game_ids = busiest(season)
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {signed_in(username).token}"})
    chunks = iter(client.get(f"/api/v1/players/{username}/games?format=csv").streaming_content)
    with django_assert_num_queries(0):
        header = next(chunks)
    with CaptureQueriesContext(connection) as queries:
        first = next(chunks)

    assert len(queries) > 0
    assert first.count(b"\r\n") == 50
    rows = csv.DictReader(StringIO(b"".join([header, first, *chunks]).decode("utf-8-sig")))
    assert [row["game"] for row in rows] == game_ids


def queries_for(caller, path, rows):
    with CaptureQueriesContext(connection) as queries:
        found = caller.get(f"{path}{'&' if '?' in path else '?'}limit={rows}").ok["results"]
    assert len(found) == rows
    return len(queries)


@pytest.mark.parametrize("path", ["/games", "/games?mine=true", "/players/{}/games"])
def test_a_list_of_games_takes_as_many_queries_for_5_rows_as_for_100(season, path):
    username, _ = busiest(season)
    caller, path = signed_in(username), path.format(username)
    caller.get(path).ok

    assert queries_for(caller, path, 5) == queries_for(caller, path, 100)


@pytest.mark.parametrize("route", ["punishments", "ratings"])
def test_a_list_of_records_takes_as_many_queries_for_5_rows_as_for_100(season, route):
    username, _ = busiest(season)
    Appearance.objects.update(outcome="lost", rating=1500)  # so that every game has a line in both lists
    caller, path = signed_in(username), f"/players/{username}/{route}"
    caller.get(path).ok

    assert queries_for(caller, path, 5) == queries_for(caller, path, 100)
