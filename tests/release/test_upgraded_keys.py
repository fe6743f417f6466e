"""Idempotency keys that 1.1.0 stored, in one table for games and another for tournaments, replay after an upgrade."""

import json
from datetime import UTC, datetime
from hashlib import sha256

import pytest

from tests.release.databases.record import USERNAMES
from tests.release.test_earlier_databases import DUMPS, restore, sql
from tests.support.api import PASSWORD, Api, over_http


def store_a_receipt(stack, kind, subject, path, body, scope=""):
    """As 1.1.0 did, under the key `k`."""
    fingerprint = sha256(json.dumps([f"/api/v1{path}", body], separators=(",", ":")).encode()).hexdigest()
    now = datetime.now(UTC).isoformat(" ").removesuffix("" if "DATABASE_URL" in stack.env else "+00:00")
    sql(
        stack,
        f"""INSERT INTO {kind}s_receipt (player_id, scope, "key", fingerprint, {kind}_id, created_at)
        SELECT id, '{scope}', 'k', '{fingerprint}', '{subject.replace("-", "")}', '{now}'
        FROM players_player WHERE username = '{USERNAMES[0]}' RETURNING scope""",
    )


@pytest.mark.needs("postgres")
@pytest.mark.parametrize("dump", [each for each in DUMPS if each.stem.startswith("1.1.0")], ids=lambda dump: dump.stem)
def test_stored_keys_still_replay(stack, dump):
    recorded = json.loads(dump.with_suffix(".json").read_text())
    game, tournament = recorded["games"]["finished"], recorded["tournament"]
    rounds = f"/tournaments/{tournament}/rounds"
    restore(stack, dump)
    store_a_receipt(stack, "game", game, "/games", {})
    store_a_receipt(stack, "tournament", tournament, "/tournaments", {"name": "Club night"})
    store_a_receipt(stack, "tournament", tournament, rounds, {}, scope=tournament)

    api = Api(over_http(stack.web()))
    organiser = Api(api.send, **api.post("/tokens", {"username": USERNAMES[0], "password": PASSWORD}).ok)
    requests = [("/games", {}), ("/tournaments", {"name": "Club night"}), (rounds, {})]
    answers = [organiser.post(path, body, key="k") for path, body in requests]

    assert [each.ok["id"] for each in answers] == [game, tournament, tournament]
    assert [each.headers["Idempotent-Replayed"] for each in answers] == ["true"] * 3
    assert answers[2].json["round"] == 1
    assert organiser.post("/tournaments", {"name": "Another"}, key="k").refusal == "idempotency_key_reused"
