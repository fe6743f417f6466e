import csv
import io
from importlib import import_module

import pytest
from django.apps import apps

from games.models import Ban, FinishCount, Rating, Statistics
from games.services import account_effects
from players.models import Player
from tests.support.tables import Party

SETS = "QS QH QD QC / AS AH AD AC / KS KH KD KC"


def raced(people, clock, second_fire=False):
    """Seat 1 calls. Seat 0 reports 236 ms after 423, and seat 2 loses."""
    party = Party.gather(people, setup={"visibility": "public"}).deal(SETS)
    party.do(1, "fire").ok
    clock.advance(423)
    (party.do(0, "fire") if second_fire else party.slam(0, reaction_ms=236)).ok
    clock.advance(500)
    party.slam(2).ok
    party.play_until("finished")
    return party


def cells(person, query, delimiter):
    text = person.get(f"/players/ana/games?format=csv&{query}").content.decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def test_the_best_counted_time_is_the_one_in_the_history(api, trio, clock):
    raced(trio, clock)
    raced(trio, clock, second_fire=True)
    stats, games = api.get("/players/ana/stats").ok, api.everything("/players/ana/games")
    assert (stats["best_counted_ms"], stats["mean_counted_ms"], stats["best_reaction_ms"]) == (236, 236, 423)
    assert [game["reaction_ms"] for game in games if not game["called_fire_too"]] == [236]


def test_the_upgrade_fills_in_what_counting_gives(api, trio, clock):
    raced(trio, clock)
    raced(trio, clock, second_fire=True)
    lobby = Party.gather(trio)
    trio[0].delete(f"{lobby.path}/players/{trio[1].player['id']}?ban=true").ok
    columns = {Statistics: (), Ban: (), FinishCount: ("quarter", "shard", "games")}

    def rows():
        return {model: set(model.objects.values_list(*names)) for model, names in columns.items()}

    counted = rows()
    Statistics.objects.update(total_counted_ms=0, best_counted_ms=None)
    Ban.objects.all().delete()
    FinishCount.objects.all().delete()

    for operation in import_module("games.migrations.0008_figures_from_earlier_rows").Migration.operations:
        operation.code(apps, None)

    assert rows() == counted
    assert all(counted.values())


def test_ratings_that_look_equal_share_a_rank_on_every_page(api):
    values = {"ana": 1700, "ben": 1600.4, "cleo": 1600.1, "dan": 1599.6, "eva": 1599.4, "finn": 1800}
    for username, value in values.items():
        Rating.objects.create(player_id=api.register(username).player["id"], mu=0, sigma=0, value=value, games=1)
    account_effects.suspend(Player.objects.get(username="finn"))
    ranks = {"ana": 1, "ben": 2, "cleo": 2, "dan": 2, "eva": 5}
    for limit in (1, 2, 3, 25):
        assert {
            row["player"]["username"]: row["rank"] for row in api.everything(f"/leaderboard?limit={limit}")
        } == ranks
    assert {name: api.get(f"/players/{name}/stats").ok["rank"] for name in values} == ranks | {"finn": None}


def test_a_time_zone_moves_the_days_and_the_csvs_times(api, trio, clock):
    raced(trio, clock)  # at eight in the morning on the 15th, in UTC
    day = "since=2027-01-14&until=2027-01-14"
    assert api.everything(f"/players/ana/games?{day}") == []
    assert len(api.everything(f"/players/ana/games?{day}&tz=pacific/honolulu")) == 1
    assert cells(api, "tz=Asia/Kathmandu", ",")[1][1] == "2027-01-15T13:45:00.923+05:45"
    assert cells(api, "", ",")[1][1] == "2027-01-15T08:00:00.923Z"
    assert len(api.everything("/players/ana/games?since=0001-01-01&until=9999-12-31&tz=Asia/Tokyo")) == 1
    for zone in ("Mars/Olympus", "../../etc/passwd", "Europe"):
        assert api.get(f"/players/ana/games?tz={zone}").invalid_fields == ["tz"]


def test_dates_the_wrong_way_round_get_a_message(api, trio):
    assert api.get("/players/ana/games?since=2027-01-16&until=2027-01-15").invalid_fields == ["until"]
    api.get("/players/ana/games?since=2027-01-16T10:00Z&until=2027-01-16T10:00Z").ok


@pytest.mark.parametrize("name", ["x;=1+1;", "x,=1+1,", 'x;"=1+1', "x; @A1", "=1+1", '",-1', "x;＋1"])
def test_no_cell_is_a_formula_whichever_separator_is_written_or_read(api, trio, clock, name):
    for person in trio:
        person.patch("/me", {"display_name": name}).ok
    raced(trio, clock)
    for written in ("comma", "Semicolon"):
        for read in ",;":
            starts = {cell.lstrip(' "')[:1] for row in cells(api, f"separator={written}", read) for cell in row}
            assert not starts & set("=+-@＋")
    assert cells(api, "separator=semicolon", ";") == cells(api, "", ",")
