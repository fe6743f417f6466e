"""Turns that wait together are stored together, and each still gets its own answer."""

import asyncio
import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.db import OperationalError, connection, connections, transaction
from django.test import Client, RequestFactory
from django.test.utils import CaptureQueriesContext

from games.engine import store, unread_moves
from games.live.feed import Feed
from games.live.hub import hub
from games.models import Game
from games.selectors import tables
from tests.support.tables import Party
from vatra_service.api.group_commit import SETTLED_BY_LANE, settle
from vatra_service.server.lanes import Busy, Lane


@pytest.fixture
def parties(trio, monkeypatch):
    dealt = [Party.gather(trio).deal("AS AH KD QC / KS KH AD QD / QS QH AC KC") for _ in range(3)]
    for party in dealt:
        monkeypatch.setitem(hub.feeds, party.id, Feed(tables.load(party.id)))
    return dealt


def waiting_pass(party, card):
    headers = {"Host": "localhost", "Authorization": f"Bearer {party.people[0].token}"}
    path = f"/api/v1{party.path}/pass"
    return Client().post(path, {"card": card}, "application/json", headers=headers, **{SETTLED_BY_LANE: True})


def passes(parties):
    return [party.view()["hand"]["passes"] for party in parties]


@pytest.mark.postgresql
def test_the_passes_of_several_games_are_one_statement(parties):
    answers = [waiting_pass(party, "AS") for party in parties]
    assert passes(parties) == [0, 0, 0]

    with CaptureQueriesContext(connection) as queries:
        settle(answers)

    assert len(queries) == 1
    assert passes(parties) == [1, 1, 1]


def test_only_the_overtaken_and_the_second_at_one_table_are_decided_again(parties):
    answers = [waiting_pass(party, "AS") for party in parties] + [waiting_pass(parties[0], "AH")]
    parties[1].do(0, "pass", {"card": "KD"}).ok

    settle(answers)

    assert [answer.status_code for answer in answers] == [200, 409, 200, 409]
    assert [party.events()[-1]["card"] for party in parties] == ["AS", "KD", "AS"]


@pytest.mark.postgresql
def test_a_locked_game_is_left_out_rather_than_waited_for(real_commits, parties):
    drafts = [waiting_pass(party, "AS").draft for party in parties]

    with transaction.atomic(), ThreadPoolExecutor(1) as other:
        Game.objects.select_for_update(no_key=True).get(pk=parties[1].id)
        stored = other.submit(unread_moves.commit, drafts).result()
        other.submit(connections.close_all)

    assert stored == [True, False, True]


def test_only_a_stored_draft_is_ever_shown(parties):
    answers = [waiting_pass(party, "AS") for party in parties[:2]]
    parties[1].do(0, "pass", {"card": "KD"}).ok

    settle(answers)
    for answer in answers:
        answer.write_body()

    assert answers[0].json() == parties[0].view()
    assert answers[1].json()["code"] == "not_your_turn"


@pytest.mark.parametrize(("method", "route"), [("POST", "/pass"), ("GET", "")])
def test_a_request_is_freed_without_the_garbage_collector(parties, request, method, route):
    headers = {"Host": "localhost", "Authorization": f"Bearer {parties[0].people[0].token}"}
    sent = RequestFactory(headers=headers, **{SETTLED_BY_LANE: True}).generic(
        method, f"/api/v1{parties[0].path}{route}", '{"card": "AS"}', "application/json"
    )
    gc.disable()
    request.addfinalizer(gc.enable)

    answer = WSGIHandler().get_response(sent)
    settle([answer])

    assert answer.status_code == 200
    watched = [weakref.ref(sent), weakref.ref(answer)]
    del sent, answer
    assert [each() for each in watched] == [None, None]


def test_a_failed_commit_takes_back_every_answer(parties, monkeypatch):
    def fail(writes):
        raise OperationalError

    answers = [waiting_pass(party, "AS") for party in parties]
    monkeypatch.setattr(store, "write_all", fail)

    settle(answers)

    assert [(answer.status_code, answer.json()["code"]) for answer in answers] == [(503, "unavailable")] * 3


def test_a_lane_settles_what_waited_together_and_refuses_at_once_what_finds_no_room():
    groups, started, may_end = [], threading.Event(), threading.Event()
    lane = Lane("test", threads=1, start_within=30, finish_within=60, room=3, settle=groups.append)

    async def crowd():
        first = asyncio.create_task(lane.run(lambda: started.set() or may_end.wait()))
        await asyncio.to_thread(started.wait)
        others = [asyncio.create_task(lane.run(str, number)) for number in range(4)]
        await asyncio.sleep(0)
        may_end.set()
        return await asyncio.gather(first, *others, return_exceptions=True)

    *results, refused = asyncio.run(crowd())

    assert (results, type(refused)) == ([True, "0", "1", "2"], Busy)
    assert groups == [[True], ["0", "1", "2"]]
