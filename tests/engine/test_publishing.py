from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from django.db import connection, transaction

from games.engine import follow_ups
from games.live import publishing
from games.models import Game, Hand, Receipt
from games.timers import checks
from tests.engine.scenes import dealt_sets, pass_a_card
from tests.support.tables import Party

pytestmark = pytest.mark.usefixtures("real_commits")


def seq_as_others_see_it():
    def read():
        try:
            return Game.objects.get().seq
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(read).result()


def listen(monkeypatch):
    publish, wakeup = Mock(), Mock()
    monkeypatch.setattr(publishing, "publish", lambda batch: [publish(news.table, news.events) for news in batch])
    monkeypatch.setattr(checks, "schedule_wakeup", wakeup)
    return publish, wakeup


def test_events_are_published_only_once_other_connections_can_read_them(trio, monkeypatch):
    party, heard = Party(trio, Party.gather(trio[:2]).id), []
    publish, _ = listen(monkeypatch)
    publish.side_effect = lambda table, events: heard.append((events[-1].seq, seq_as_others_see_it()))

    joined = trio[2].post("/games/join", {"code": party.view()["code"]}).ok
    agreed = party.do(2, "agree", {"revision": 1}).ok
    started = party.do(0, "start").ok
    passed = pass_a_card(party).ok

    assert heard == [(view["seq"], view["seq"]) for view in (joined, agreed, started, passed)]


def test_nothing_is_published_or_scheduled_after_a_rollback(trio, monkeypatch):
    party = dealt_sets(trio, reaction_seconds=1)
    publish, wakeup = listen(monkeypatch)

    with transaction.atomic():
        party.do(0, "fire").ok
        transaction.set_rollback(True)

    assert party.view()["phase"] == "passing"
    assert (publish.call_count, wakeup.call_count) == (0, 0)


def test_a_write_that_fails_halfway_leaves_nothing_and_tells_nobody(trio, monkeypatch):
    party = Party.gather(trio)
    before, events = party.view(), party.events()
    publish, _ = listen(monkeypatch)
    monkeypatch.setattr(follow_ups, "run", Mock(side_effect=RuntimeError))

    assert party.do(0, "start", key="k").refusal == "server_error"

    assert (party.view(), Game.objects.get().events.count()) == (before, len(events))
    assert (Hand.objects.count(), Receipt.objects.count(), publish.call_count) == (0, 0, 0)


def test_a_failing_publish_costs_neither_the_move_nor_its_wakeup(trio, monkeypatch):
    party = dealt_sets(trio, reaction_seconds=1)
    publish, wakeup = listen(monkeypatch)
    publish.side_effect = wakeup.side_effect = RuntimeError

    pass_a_card(party).ok
    fired = party.do(party.view()["hand"]["turn"], "fire").ok

    assert seq_as_others_see_it() == fired["seq"]
    assert (publish.call_count, wakeup.call_count) == (2, 1)
