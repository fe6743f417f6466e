"""A turn in a game that this process follows is played on what it remembers, and checked by the write alone."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from games.live.feed import Feed
from games.live.hub import hub
from games.selectors import tables
from players.models import Player
from vatra_service.common.clock import to_datetime
from vatra_service.server.protocol import response_start


@pytest.fixture
def followed(passing, monkeypatch):
    """The process remembers the table as it is now, and hears nothing more."""
    monkeypatch.setitem(hub.feeds, passing.id, Feed(tables.load(passing.id)))
    return passing


def test_a_pass_reads_nothing_and_is_one_statement_on_postgresql(followed):
    with CaptureQueriesContext(connection) as queries:
        view = followed.do(0, "pass", {"card": "QS"}, key="k").ok

    statements = [query["sql"] for query in queries if "SAVEPOINT" not in query["sql"]]
    assert len(statements) == (1 if connection.vendor == "postgresql" else 5)
    assert view == followed.view()


def test_a_table_remembered_from_before_the_last_move_changes_no_answer(followed):
    followed.do(0, "pass", {"card": "QS"}).ok

    assert followed.do(0, "pass", {"card": "QH"}).refusal == "not_your_turn"  # which the old table would allow
    assert followed.do(1, "pass", {"card": "QS"}).ok["hand"]["passes"] == 2  # which it would refuse


@pytest.mark.parametrize("sent", [b'{"card": "QS"}', b'{"card": "AS"}', b'{"card": 1}', b"{"])
def test_a_revoked_token_is_refused_first_though_it_is_remembered(followed, unchanged, sent):
    followed.people[0].delete("/tokens/current").ok

    with unchanged():
        assert followed.do(0, "pass", raw=sent).refusal == "not_authenticated"


def test_a_repeat_is_replayed(followed):
    followed.do(0, "pass", {"card": "QS"}, key="k").ok

    again = followed.do(0, "pass", {"card": "QS"}, key="k")

    assert (again.headers["Idempotent-Replayed"], again.ok["hand"]["passes"]) == ("true", 1)


def test_a_deadline_that_has_passed_comes_first(followed, clock):
    clock.advance(30_000)

    assert followed.do(0, "pass", {"card": "QS"}).refusal == "not_your_turn"
    assert followed.events()[-1]["auto"] is True


def test_a_new_name_is_an_event_and_so_is_never_remembered_wrongly(followed):
    followed.people[1].patch("/me", {"display_name": "Renamed"}).ok

    assert followed.events()[-1]["type"] == "player_renamed"
    assert followed.do(0, "pass", {"card": "QS"}).ok["seats"][1]["display_name"] == "Renamed"


def test_a_query_that_cannot_be_read_refuses_the_pass(followed, unchanged):
    with unchanged():
        assert followed.people[0].post(f"{followed.path}/pass?{'a&' * 1001}", {"card": "QS"}).refusal == "malformed"


def test_a_suspended_player_is_refused_though_they_are_remembered(followed, unchanged, clock):
    Player.objects.filter(pk=followed.people[0].player["id"]).update(suspended_at=to_datetime(clock.ms))

    with unchanged():
        assert followed.do(0, "pass", {"card": "QS"}).refusal == "account_suspended"


def test_a_revoked_token_cannot_tell_a_held_card_from_another(followed):
    followed.people[0].delete("/tokens/current").ok
    headers = {"Host": "localhost", "Authorization": f"Bearer {followed.people[0].token}", "X-Request-ID": "the-same"}

    def guess(card):
        with CaptureQueriesContext(connection) as queries:
            answer = Client().post(f"/api/v1{followed.path}/pass", {"card": card}, "application/json", headers=headers)
        return response_start(answer), answer.content, len(queries)

    held, not_held, held_again = map(guess, ["QS", "AS", "QS"])

    assert held[:2] == not_held[:2]
    assert held_again == not_held  # and by now the token is forgotten, so the time is the same too
