"""A restored backup has its original's games, ids and tokens, and Redis's channels ignore the database number."""

import json
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from tests.release.faults.service import Service
from tests.support.api import Api, over_http
from tests.support.operating import UNHURRIED, run
from tests.support.stack import Stack, program
from tests.support.streams import Stream
from tests.support.tables import Party


def _restore(original, copy):
    copy.env |= {name: value for name, value in original.stack.env.items() if name != "VATRA_DATA_DIR"}
    if url := original.stack.env.get("DATABASE_URL"):
        backup, copy.env["DATABASE_URL"] = copy.folder / "backup", url.removesuffix("postgres") + "copy"
        run(program("pg_dump"), "--format=custom", "--file", backup, url)
        run(program("psql"), url, "--command", "CREATE DATABASE copy")
        run(program("pg_restore"), "--dbname", copy.env["DATABASE_URL"], backup)
    else:
        folder = copy.env["VATRA_DATA_DIR"]
        shutil.copytree(original.sqlite_file.parent, folder, ignore=shutil.ignore_patterns("*.sqlite3*"))
        with closing(sqlite3.connect(original.sqlite_file)) as database:
            database.execute("VACUUM INTO ?", [f"{folder}/{original.sqlite_file.name}"])


def _stored_cards(service):
    ((state,),) = service.rows("SELECT state FROM games_game")
    return [set(cards) for cards in json.loads(state)["hand"]["cards"]]


@pytest.mark.needs("redis-server")
@pytest.mark.parametrize(
    ("parts", "redis_database"),
    [
        pytest.param(("redis",), 1, id="sqlite, another number"),
        pytest.param(("redis",), 0, id="sqlite, the same URL"),
        pytest.param(("postgres", "redis"), 0, id="postgresql, the same URL", marks=pytest.mark.needs("postgres")),
    ],
)
def test_a_pass_in_a_restored_copy_is_neither_stored_nor_shown_by_the_original(stack, parts, redis_database):
    original = Service(stack, parts)
    api = Api(over_http(stack.web()))
    party = Party.gather([api.guest(name) for name in ("Ana", "Ben", "Cleo")], **UNHURRIED).start()
    cards, giver = _stored_cards(original), party.view()["hand"]["turn"]
    receiver, third = (giver + 1) % 3, (giver + 2) % 3
    ours, theirs, *_ = cards[giver]
    passed_on, *_ = cards[receiver]

    with Stack() as copy, Stream(stack.url(), f"{party.path}/stream", party.people[receiver].token) as stream:
        _restore(original, copy)
        copy.env["REDIS_URL"] = stack.env["REDIS_URL"].removesuffix("0") + str(redis_database)
        Api(over_http(copy.web()), party.people[giver].token).post(f"{party.path}/pass", {"card": theirs}).ok
        time.sleep(0.5)  # for the copy's news to arrive, of which nothing may show
        party.do(giver, "pass", {"card": ours}).ok
        heard = stream.through(party.do(receiver, "pass", {"card": passed_on}).ok["seq"])

    cards[giver] ^= {ours}
    cards[receiver] ^= {ours, passed_on}
    cards[third] ^= {passed_on}
    assert _stored_cards(original) == cards
    assert [event["card"] for event in heard] == [ours, passed_on]
