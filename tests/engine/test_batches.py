"""Commands that wait together are stored together, and each still gets its own answer."""

import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from unittest.mock import patch

import pytest
import structlog
from django.core.handlers.wsgi import WSGIHandler
from django.db import OperationalError, connection, transaction
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext

from games.engine import jobs, state_cache, store
from games.engine.writer import Writer
from games.models import Game, Statistics
from games.stats import rebuilding
from tests.engine.scenes import elapsed, fired, queued
from tests.stats import reckoning
from tests.stats.scenes import about_to_finish, finish, played
from tests.support.api import answer_of
from tests.support.tables import Party
from tests.support.writer import Waiting
from vatra_service.api.parsing import Utf8Request

pytestmark = pytest.mark.usefixtures("real_commits")


@pytest.fixture
def parties(trio):
    return [Party.gather(trio).deal("AS AH KD QC / KS KH AD QD / QS QH AC KC") for _ in range(3)]


def passing(party, card="AS", seat=0, **options):
    return partial(party.do, seat, "pass", {"card": card}, **options)


def passes(parties):
    return [party.view()["hand"]["passes"] for party in parties]


@contextmanager
def locked(rows):
    holding, done = threading.Event(), threading.Event()

    def hold():
        with transaction.atomic():
            list(rows.select_for_update())
            holding.set()
            done.wait(20)
        connection.close()

    with ThreadPoolExecutor(1) as other:
        other.submit(hold)
        assert holding.wait(20)
        try:
            yield
        finally:
            done.set()


@pytest.mark.postgresql
def test_the_passes_of_several_games_share_one_statement(parties):
    with CaptureQueriesContext(connection) as writers_queries:
        Waiting(*map(passing, parties)).to_the_end()

    assert len(writers_queries) == 1
    assert passes(parties) == [1, 1, 1]


def test_commands_at_one_table_are_decided_in_turn_and_stored_in_one_write(parties):
    party, version = parties[0], Game.objects.get(pk=parties[0].id).version

    answers = Waiting(passing(party), passing(party, "AH"), passing(party, seat=1)).to_the_end()

    assert [answer.status for answer in answers] == [200, 409, 200]
    assert (passes([party]), Game.objects.get(pk=party.id).version) == ([2], version + 1)


def test_twelve_slams_are_one_write_and_each_has_its_own_time(api, clock):
    party, slam = fired([api.guest() for _ in range(13)])
    slammers = [queued(party.people[seat], since=clock.ms + 200 - seat) for seat in range(1, 13)]
    version = Game.objects.get().version
    clock.advance(200)

    Waiting(*(partial(person.post, f"{party.path}/slam", slam) for person in slammers)).to_the_end()

    assert elapsed(party.view()) == {seat: 200 - seat for seat in range(1, 13)}
    assert Game.objects.get().version == version + 1


def test_a_used_key_fails_alone(parties):
    for seat in range(3):
        parties[1].do(seat, "pass", {"card": "AS"}, key="k").ok

    answers = Waiting(*(passing(party, key="k") for party in parties)).to_the_end()

    assert ["Idempotent-Replayed" in answer.headers for answer in answers] == [False, True, False]
    assert passes(parties) == [1, 3, 1]


def test_a_game_that_cannot_be_read_fails_alone(parties):
    Game.objects.filter(pk=parties[1].id).update(format=99)
    state_cache.games.clear()

    assert [answer.status for answer in Waiting(*map(passing, parties)).to_the_end()] == [200, 503, 200]


@pytest.mark.postgresql
def test_a_locked_game_is_queued_again_and_holds_up_no_other(parties):
    with locked(Game.objects.filter(pk=parties[1].id)):
        waiting = Waiting(*map(passing, parties))
        assert waiting.ended == {0, 2}

    assert [answer.status for answer in waiting.to_the_end()] == [200] * 3


@pytest.mark.postgresql
def test_a_game_that_stays_locked_is_busy_and_unchanged(parties, monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 0)

    with locked(Game.objects.filter(pk=parties[0].id)):
        assert passing(parties[0])().refusal == "unavailable"

    assert passes(parties) == [0, 0, 0]


@pytest.mark.postgresql
def test_locked_statistics_hold_up_only_the_game_that_is_finishing(trio, clock):
    played(trio, clock)
    finishing, lobby = about_to_finish(trio, clock), Party.gather(trio)

    with locked(Statistics.objects.all()):
        waiting = Waiting(partial(finish, finishing), partial(lobby.do, 0, "start"))
        assert waiting.ended == {1}
    waiting.to_the_end()

    assert finishing.view()["phase"] == "finished"


def test_games_that_finish_in_one_batch_are_counted_as_a_rebuild_counts_them(trio, clock):
    parties = [about_to_finish(people, clock) for people in (trio, trio[::-1], trio[1:] + trio[:1])]

    Waiting(*(partial(finish, party) for party in parties)).to_the_end()

    counted = reckoning.stored_figures()
    rebuilding.rebuild()
    assert reckoning.stored_figures() == counted
    assert trio[0].get("/players/ana/stats").ok["games"] == 3


def test_a_failed_commit_takes_back_every_answer_each_in_its_own_context(parties, monkeypatch):
    def fail(drafts):
        raise OperationalError

    monkeypatch.setattr(store, "save", fail)

    with structlog.testing.capture_logs([structlog.contextvars.merge_contextvars]) as lines:
        answers = Waiting(*map(passing, parties)).to_the_end()

    assert [answer.refusal for answer in answers] == ["unavailable"] * 3
    assert {(line["request_id"], line["game_id"]) for line in lines if line["event"] == "database_unavailable"} == {
        (answer.headers["X-Request-ID"], party.id) for answer, party in zip(answers, parties, strict=True)
    }


@pytest.mark.parametrize(("method", "route"), [("POST", "/pass"), ("GET", "")])
def test_a_request_is_freed_without_the_garbage_collector(parties, request, method, route):
    headers = {"Host": "localhost", "Authorization": f"Bearer {parties[0].people[0].token}"}
    path = f"/api/v1{parties[0].path}{route}"
    sent = Utf8Request(RequestFactory(headers=headers).generic(method, path, '{"card": "AS"}', "application/json").META)
    gc.disable()
    request.addfinalizer(gc.enable)

    writer = Writer()
    with patch.object(Writer, "is_running", True), patch("games.engine.running.writer", writer):
        answer = WSGIHandler().get_response(sent)
    writer.run_a_batch()
    answer_of(answer)

    assert answer.status_code == 200
    watched = [weakref.ref(sent), weakref.ref(answer)]
    del sent, answer
    assert [each() for each in watched] == [None, None]


@pytest.mark.postgresql
def test_changing_the_terms_of_a_started_game_takes_no_lock(parties):
    with locked(Game.objects.filter(pk=parties[0].id)):
        assert parties[0].people[0].patch(parties[0].path, {"visibility": "public"}).refusal == "wrong_phase"
