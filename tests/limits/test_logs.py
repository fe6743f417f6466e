import pytest
from django.db import IntegrityError, OperationalError, transaction
from django.test import Client

from games.engine import store
from games.selectors import codes
from tests.support.tables import Party

CARDS = "the hand is AS AH KD QC"


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize("kind", [IntegrityError, KeyError])
def test_a_crash_is_logged_with_its_ids_and_its_place_but_not_its_text(trio, written, monkeypatch, kind):
    party = Party.gather(trio)
    monkeypatch.setattr(store, "save", raising(kind(CARDS)))

    answer = party.do(0, "start")

    assert answer.refusal == "server_error"
    [crash] = [line for line in written if line["level"] == "error"]
    assert (crash["request_id"], crash["game_id"]) == (answer.headers["X-Request-ID"], party.id)
    assert "batches.py" in crash["exception"]
    assert crash["exception"].endswith(kind.__name__)
    assert CARDS not in str(written)


def test_a_crash_that_django_reports_is_not_quoted_either(real_commits, written):
    transaction.on_commit(raising(ValueError(CARDS)), robust=True)

    assert [line["event"] for line in written if line["level"] == "error"] == ["unhandled_error"]
    assert CARDS not in str(written)


def test_a_failed_request_does_not_log_the_code_in_its_path(api, written, monkeypatch):
    monkeypatch.setattr(codes, "game_behind", raising(OperationalError("connection refused")))

    assert api.get("/invitations/ZZZZZZZZ").refusal == "unavailable"

    assert [line["event"] for line in written] == ["database_unavailable", "request"]
    assert "ZZZZZZZZ" not in str(written)


@pytest.mark.parametrize(("given", "kept"), [("from-the-proxy.1", True), ('"quoted" and spaced', False)])
def test_a_callers_request_id_is_used_if_it_is_plain(api, written, given, kept):
    used = api.get("/server", headers={"X-Request-ID": given}).headers["X-Request-ID"]

    assert (used == given) == kept
    assert written[-1]["request_id"] == used


@pytest.mark.parametrize(
    ("token", "header", "status"),
    [("", "Bearer ", 404), ("s3", "", 401), ("s3", "Bearer é", 401), ("s3", "Bearer s3", 200)],
)
def test_metrics_are_for_the_bearer_of_their_token(db, settings, token, header, status):
    settings.METRICS_TOKEN = token

    assert Client().get("/metrics", headers={"Authorization": header}).status_code == status
