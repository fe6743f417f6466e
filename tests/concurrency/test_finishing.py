"""Games that share players and finish at the same moment."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from types import SimpleNamespace

import pytest
from django.db import connection

from games.stats import ledger, rebuilding
from games.stats.ledger import Ledger
from tests.concurrency.racing import race
from tests.stats import reckoning as r
from tests.stats.scenes import about_to_finish, finish, played
from vatra_service.db import database

pytestmark = [pytest.mark.postgresql, pytest.mark.usefixtures("real_commits")]


def finish_together(trio, clock, monkeypatch, patience):
    """Each game waits a little between reading and writing its figures, for the others to read them too."""
    parties = [about_to_finish(people, clock) for people in (trio, trio[::-1], trio[1:] + trio[:1])]
    all_have_read, save = threading.Barrier(len(parties)), Ledger.save

    def save_late(figures):
        with suppress(threading.BrokenBarrierError):
            all_have_read.wait(patience)
        save(figures)

    with monkeypatch.context() as patches:
        patches.setattr(Ledger, "save", save_late)
        patches.setattr(database, "wait_briefly_for_locks", lambda: None)  # so that none starts over
        race(*(partial(finish, party) for party in parties))


def assert_all_add_up(api, trio, finished):
    games, counted = r.read_games(api, "finish"), r.stored_figures()
    assert len(games) == finished
    for person in trio:
        player_id, username = person.player["id"], person.player["username"]
        rating = r.rating_histories(games)[player_id][-1]
        rank = 1 + sum(history[-1] > rating for history in r.rating_histories(games).values())
        expected = r.totals(games, player_id) | {"rating": rating, "rank": rank}
        assert api.get(f"/players/{username}/stats").ok == expected
        assert r.served_opponents(person, username) == r.opponents(games, player_id)
    rebuilding.rebuild()
    assert r.stored_figures() == counted


@pytest.mark.parametrize("earlier", [0, 1])
def test_games_that_finish_together_are_all_counted(api, trio, clock, monkeypatch, earlier):
    for _ in range(earlier):
        played(trio, clock)

    finish_together(trio, clock, monkeypatch, patience=0.3)

    assert_all_add_up(api, trio, earlier + 3)


def test_games_are_lost_without_the_lock(api, trio, clock, monkeypatch):
    played(trio, clock)
    unlocked = SimpleNamespace(lock=lambda model, player_ids, by: model.objects.filter(player__in=player_ids))
    monkeypatch.setattr(ledger, "locks", unlocked)

    finish_together(trio, clock, monkeypatch, patience=20)

    assert api.get("/players/ana/stats").ok["games"] == 2


def test_a_game_that_finishes_during_a_rebuild_is_kept(api, trio, clock):
    played(trio, clock)
    waiting = [about_to_finish(trio[::-1], clock)]

    def finish_one(games):
        if waiting:
            race(partial(finish, waiting.pop()))

    rebuilding.rebuild(finish_one)

    assert_all_add_up(api, trio, 2)


def test_a_rebuild_waits_for_a_game_that_is_being_counted(api, trio, clock, monkeypatch):
    played(trio, clock)
    party, save, rebuilds = about_to_finish(trio[::-1], clock), Ledger.save, []

    def rebuild():
        try:
            rebuilding.rebuild()
        finally:
            connection.close()

    def save_during_a_rebuild(figures):
        monkeypatch.setattr(Ledger, "save", save)
        rebuilds.append(threads.submit(rebuild))
        with pytest.raises(TimeoutError):
            rebuilds[0].result(0.3)
        save(figures)

    monkeypatch.setattr(Ledger, "save", save_during_a_rebuild)
    with ThreadPoolExecutor(1) as threads:
        finish(party)
    rebuilds[0].result()

    assert_all_add_up(api, trio, 2)
