"""Every release's database opens in this version, says what it said, and lets its games be finished."""

import json
import sqlite3
from contextlib import closing

import psycopg
import pytest

from tests.release.databases.record import FOLDER, USERNAMES, answers
from tests.support.api import PASSWORD, Api, over_http
from tests.support.contract import check_shape
from tests.support.operating import play_out
from tests.support.releases import COMMITS
from tests.support.tables import Party
from vatra_service import __version__

DUMPS = sorted(FOLDER.glob("*.sql"))


def says_at_least(now, then):
    if isinstance(then, dict):
        return all(name in now and says_at_least(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) >= len(then) and all(map(says_at_least, now, then))
    return now == then


@pytest.mark.parametrize("version", [*COMMITS, __version__])
def test_each_release_is_recorded_on_both_databases(version):
    assert {version, f"{version}-postgresql"} <= {dump.stem for dump in DUMPS}


def restore(stack, dump):
    if dump.stem.endswith("-postgresql"):
        stack.postgres()
        with psycopg.connect(stack.env["DATABASE_URL"]) as database:
            database.execute(dump.read_bytes())
    else:
        (stack.folder / "data").mkdir()
        with closing(sqlite3.connect(stack.folder / "data/vatra.sqlite3")) as database:
            database.executescript(dump.read_text())


def sql(stack, statement):
    if "DATABASE_URL" in stack.env:
        return stack.sql(statement)
    with closing(sqlite3.connect(stack.folder / "data/vatra.sqlite3", isolation_level=None)) as database:
        return database.execute(statement).fetchall()


@pytest.mark.needs("postgres")
@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
@pytest.mark.ci
def test_a_releases_games_are_whole_and_can_be_finished(stack, dump):
    recorded = json.loads(dump.with_suffix(".json").read_text())
    restore(stack, dump)
    api = Api(over_http(stack.web()))
    people = [Api(api.send, **api.post("/tokens", {"username": name, "password": PASSWORD}).ok) for name in USERNAMES]
    parties = {phase: Party(people, game_id) for phase, game_id in recorded["games"].items()}

    told = answers(people[0], recorded["answers"])
    assert [path for path, then in recorded["answers"].items() if not says_at_least(told[path], then)] == []

    aborted = parties.pop("aborted")
    assert (aborted.view()["phase"], aborted.view()["finished_at"]) == ("aborted", aborted.events()[-1]["at"])
    for phase, party in parties.items():
        assert party.view()["phase"] == phase or phase == "paused"  # whose next hand is dealt in two seconds
    parties["lobby"].start()
    for party in reversed(parties.values()):  # the race first, while its window is open
        play_out(party)
    assert people[0].get("/players/otter/stats").ok["games"] == len(parties) + ("tournament" in recorded)
    standings = api.everything("/standings")
    assert [each["mean_counted_ms"] for each in standings] == [
        api.get(f"/players/{each['player']['username']}/stats?bots=false").ok["mean_counted_ms"] for each in standings
    ]
    assert standings
    exported = [json.loads(line) for line in stack.manage("export_games", check=True).stdout.splitlines()]
    assert len(exported) == sql(stack, "SELECT count(*) FROM games_game WHERE phase = 'finished'")[0][0]
    for party in parties.values():
        (game,) = (each for each in exported if each["id"] == party.id)
        check_shape("ExportedGame", game)
        assert game["hands"] == people[0].everything(f"{party.path}/hands")
    if tournament := recorded.get("tournament"):
        assert people[0].post(f"/tournaments/{tournament}/rounds").ok["round"] == 2
