import codecs
import csv
from io import StringIO

import pytest

from tests.stats.reckoning import served_opponents
from tests.stats.scenes import played
from tests.support.tables import Party

DAY_MS = 86_400_000
PUBLIC = {"visibility": "public"}


@pytest.fixture
def dora(api):
    return api.register("dora")


@pytest.fixture
def games(trio, dora, clock):
    """Ana's games, at 08:00:00.200 on 15, 16 and 17 January 2027. Only the one that she lost is private."""
    ana, ben, cleo = trio
    start, ids = clock.ms, {}
    tables = {"won": ([ana, ben, cleo], PUBLIC), "lost": ([ben, dora, ana], {}), "safe": ([cleo, ana, dora], PUBLIC)}
    for day, (outcome, (people, setup)) in enumerate(tables.items()):
        clock.advance(start + day * DAY_MS - clock.ms)
        party = played(people, clock, setup=setup)
        ids[party.id] = outcome
        if outcome == "won":
            party.do(0, "punishment/settle", {"status": "served"}).ok
    return ids


def rows(answer):
    assert answer.headers["Content-Type"] == "text/csv; charset=utf-8"
    assert answer.content.startswith(codecs.BOM_UTF8)
    return list(csv.DictReader(StringIO(answer.content.decode("utf-8-sig"))))


def shown(caller, games, route, query=""):
    found = caller.everything(f"/players/ana/{route}?limit=1&{query}")
    ids = [each.get("id") or each["game"] for each in found]
    if route == "games":
        assert [row["game"] for row in rows(caller.get(f"/players/ana/games?format=CSV&{query}"))] == ids
    return " ".join(games[each] for each in ids)


def test_a_private_game_shows_only_to_those_who_sat_in_it(api, trio, games):
    lists = [
        *(("games", query) for query in ("", "outcome=lost", "opponent=dora", "since=2027-01-16&until=2027-01-16")),
        *(("punishments", query) for query in ("", "role=loser", "status=owed")),
        ("ratings", ""),
    ]
    ana, ben, cleo = trio
    for caller, sees in [(ana, True), (ben, True), (cleo, False), (api, False)]:
        assert ["lost" in shown(caller, games, *each) for each in lists] == [sees] * len(lists)


def test_a_private_game_counts_in_a_record_only_for_the_two_people_in_it(api, trio, dora, games):
    ana, ben, cleo = trio
    for caller, with_ben, with_dora in [(ana, 2, 2), (ben, 2, 1), (dora, 1, 2), (cleo, 1, 1), (api, 1, 1)]:
        records = served_opponents(caller, "ana")
        assert (records[ben.player["id"]][0], records[dora.player["id"]][0]) == (with_ben, with_dora)


def test_each_filter_narrows_the_games(trio, games):
    expected = {
        "outcome=": "safe lost won",
        "outcome=WON": "won",
        "outcome=safe": "safe",
        "opponent=BEN": "lost won",
        "opponent=ana": "",
        "opponent=nobody": "",
        "opponent=dora&outcome=Lost": "lost",
        "traveling_card=False": "safe lost won",
        "traveling_card=tRUE": "",
        "since=2027-01-16": "safe lost",
        "until=2027-01-16": "lost won",
        "since=2027-01-16t08:00:00.200z": "safe lost",
        "since=2027-01-16T08:00:00.201": "safe",
        "until=2027-01-16T08:00:00.200Z": "won",
        "until=2027-01-16T08:00:00.201Z": "lost won",
        "since=2027-01-16T09:00:00+02:00": "safe lost",
        "since=2027-01-16T09:00:00%2B02:00": "safe lost",
        "since=2027-01-16T07:00:00-02:00": "safe",
        "since=0001-01-01&until=9999-12-31": "safe lost won",
    }

    assert {query: shown(trio[0], games, "games", query) for query in expected} == expected


def test_games_with_the_traveling_card_are_listed_and_can_be_picked(trio, clock):
    played(trio, clock)
    party = Party.gather(trio, traveling_card=True).start()
    party.play_until("finished")

    assert len(trio[0].everything("/players/ana/games")) == 2
    assert [game["id"] for game in trio[0].everything("/players/ana/games?traveling_card=true")] == [party.id]


def test_each_filter_narrows_the_punishments(trio, games):
    expected = {"": "lost won", "role=Winner": "won", "role=loser": "lost", "status=SERVED": "won"}
    expected |= {"status=owed": "lost", "status=forgiven": "", "role=winner&status=owed": ""}

    assert {query: shown(trio[0], games, "punishments", query) for query in expected} == expected


def test_a_bad_value_is_a_400_that_names_its_filter(api, trio):
    times = ["soon", "2027-02-30", "2027-01-16T25:00", "0001-01-01T00:00:00%2B05:00", "%00"]
    bad = {
        "games?outcome": ["drew", "%00"],
        "games?opponent": ["a%00b", "x" * 99],
        "games?traveling_card": ["maybe"],
        "games?since": times,
        "games?format=csv&until": times,
        "games?format": ["xml"],
        "games?cursor": ["x"],
        "punishments?role": ["judge"],
        "punishments?status": ["late"],
        "stats?bots": ["some"],
        "opponents?limit": ["0"],
    }
    for start, values in bad.items():
        for value in values:
            name = start.replace("&", "?").rpartition("?")[2]
            assert set(api.get(f"/players/ana/{start}={value}").invalid_fields) == {name}, (start, value)


def test_an_unknown_player_has_no_history(api):
    for route in ("stats", "games", "games?format=csv", "punishments", "ratings", "opponents"):
        assert api.get(f"/players/nobody/{route}").refusal == "not_found"


def test_a_record_tells_the_game_as_its_view_does(trio, clock):
    view = played(trio, clock).view()

    (game,) = trio[2].everything("/players/cleo/games")

    assert (game["outcome"], game["winner"], game["loser"], game["reaction_ms"]) == ("lost", 0, 2, 200)
    assert (game["seats"], game["options"]) == (view["seats"], view["options"])
    assert trio[2].everything("/players/cleo/punishments") == [game["punishment"]]
    assert {item["suit"]: item["count"] for item in game["punishment"]["items"]} == view["punishment"]["tally"]
    assert {item["suit"]: item["text"] for item in game["punishment"]["items"]} == view["terms"]["penalties"]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@A1", "\uff1d1+1"])
def test_csv_keeps_a_formula_as_text(trio, clock, name):
    trio[0].patch("/me", {"display_name": name}).ok
    played(trio, clock)

    (row,) = rows(trio[0].get("/players/ana/games?format=csv"))

    assert (row["winner"], row["players"]) == (f"'{name}", f"'{name}; ben; cleo")
