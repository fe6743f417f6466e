"""Games that finish at the same moment, and commit in another order than they wrote their entries in."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from unittest.mock import patch

import pytest
from django.db import connection, transaction
from django.db.models import F, Max

from games import engine
from games.rules.commands import Reveal
from notifications.feed import cursors, reading
from notifications.models import Entry, FeedEnd
from tests.engine.scenes import dealt_sets
from tests.stats.scenes import about_to_finish
from tests.support.feed import Reader, let_read_the_feed

pytestmark = [pytest.mark.postgresql, pytest.mark.usefixtures("real_commits")]

_PATIENCE_SECONDS = 60


@pytest.fixture
def reader(api, settings):
    settings.THROTTLE = False
    account = api.register("reader")
    let_read_the_feed("reader")
    return Reader(account)


def on_its_own_connection(work):
    try:
        return work()
    finally:
        connection.close()


def heard_of_finishing(games, api, clock, reader):
    """All have written before any commits. The last commits first, and the reader asks after each."""
    parties = [about_to_finish([api.guest() for _ in range(3)], clock) for _ in range(games)]
    reader.news()
    written, gates, heard = threading.Semaphore(0), [threading.Event() for _ in parties], []

    def finish(party, gate):
        with transaction.atomic():
            engine.play(party.id, party.people[0].player["id"], Reveal(all=True))
            written.release()
            assert gate.wait(_PATIENCE_SECONDS)

    # Finishes of one quarter of an hour share a few counters, on which these would queue.
    with patch("games.engine.history.count_games"), ThreadPoolExecutor(games) as threads:
        try:
            finishing = []
            for party, gate in zip(parties, gates, strict=True):
                finishing.append(threads.submit(on_its_own_connection, partial(finish, party, gate)))
                assert written.acquire(timeout=_PATIENCE_SECONDS)
            for gate, finished in reversed(list(zip(gates, finishing, strict=True))):
                gate.set()
                finished.result()
                heard += reader.news()
        finally:
            for gate in gates:
                gate.set()
    return [party.id for party in parties], [each["data"]["game"] for each in heard if each["type"] == "game.finished"]


def test_a_reader_gets_each_of_50_games_that_finish_at_once(api, clock, reader):
    finished, heard = heard_of_finishing(50, api, clock, reader)

    assert heard == finished[::-1]


def test_games_are_skipped_if_ids_are_the_cursors(api, clock, reader, monkeypatch):
    def by_id():
        Entry.objects.update(cursor=F("id"))
        return Entry.objects.aggregate(last=Max("id"))["last"]

    monkeypatch.setattr(cursors, "catch_up", by_id)

    finished, heard = heard_of_finishing(5, api, clock, reader)

    assert heard == finished[-1:]


def test_readers_who_ask_all_the_while_get_the_same_entries_of_50_games_that_finish_freely(api, clock, reader):
    parties = [about_to_finish([api.guest() for _ in range(3)], clock) for _ in range(50)]
    over = threading.Event()

    def read_on():
        heard, cursor = [], 0
        while not over.is_set() or cursor < cursors.last():
            page = reading.page_after(cursor)
            heard, cursor = heard + [entry.id for entry in page.results], page.cursor
            over.wait(0.005)  # leaves the games some of the interpreter
        return heard

    def finish(party):
        with transaction.atomic():
            engine.play(party.id, party.people[0].player["id"], Reveal(all=True))

    with ThreadPoolExecutor(3 + len(parties)) as threads:
        readers = [threads.submit(on_its_own_connection, read_on) for _ in range(3)]
        try:
            list(threads.map(on_its_own_connection, [partial(finish, party) for party in parties]))
            while Entry.objects.filter(cursor=None).exists():
                cursors.catch_up()
        finally:
            over.set()

    everything = [entry["id"] for entry in reader.news()]
    assert len(everything) == Entry.objects.count() >= 2 * len(parties)
    assert [each.result() for each in readers] == [everything] * 3


def test_neither_a_move_nor_a_reader_waits_for_whoever_is_giving_cursors(trio, reader):
    dealt_sets(trio)
    reader.news()

    with ThreadPoolExecutor(1) as threads, transaction.atomic():
        FeedEnd.objects.select_for_update().get()
        threads.submit(on_its_own_connection, lambda: dealt_sets(trio)).result(_PATIENCE_SECONDS)
        assert threads.submit(on_its_own_connection, reader.news).result(_PATIENCE_SECONDS) == []

    assert len(reader.news()) == 1
