"""Transactions that need the same rows take turns, and a twin that locks out of order deadlocks."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from types import SimpleNamespace

import psycopg
import pytest
from django.db import OperationalError, connection, transaction

from games.admin import attempts
from games.engine import follow_ups
from games.models import Game
from games.services.cleanup import UNUSED_GUEST_LIFETIME, clean_up
from players.models import Player
from tests.concurrency.racing import waiting_for_a_lock
from tests.support.admin import Operator
from tests.support.api import PASSWORD
from tests.support.stack import wait_until
from tests.support.tournaments import Night, show_up
from vatra_service.db import locks

pytestmark = [pytest.mark.postgresql, pytest.mark.usefixtures("real_commits")]


class Scene:
    """A guest and two others play at a tournament's table, and staff are about to abort it."""

    def __init__(self, api):
        Player.objects.create_superuser("owner", PASSWORD)
        self.guest, self.dan = api.guest("Lark"), api.register("dan")
        self.night = Night(api.register("organiser"), [self.guest, api.register("ana"), api.register("ben")])
        self.party = show_up(*self.night.seat())
        self.abort = Operator("owner").open("/admin/games/game/").act("abort", self.party.id).submit


def adopt_the_guest(scene):
    return lambda: scene.dan.post("/me/adopt", {"token": scene.guest.token}).status == 200


def erase_the_guest(scene):
    return lambda: scene.guest.post("/me/erase").status == 204


def suspend_the_guest(scene):
    page = Operator("owner").open(f"/admin/players/player/{scene.guest.player['id']}/tasks/suspend/")
    return lambda: "Suspended the account." in page.submit().text


def rename_the_tournament(scene):
    page = Operator("owner").open(f"/admin/tournaments/tournament/{scene.night.id}/change/")
    return lambda: "was changed successfully" in page.submit(name="Friday").text


RIVALS = [adopt_the_guest, erase_the_guest, suspend_the_guest, rename_the_tournament]


def collide(first, second, monkeypatch):
    """Stops `first` between its write of a game and the follow-ups, until `second` waits for a lock.

    Returns their results, and how many deadlocks PostgreSQL had to break.
    """
    written, go_on, run, deadlocks = threading.Event(), threading.Event(), follow_ups.run, []

    def run_when_let(events):
        written.set()
        assert go_on.wait(20)
        run(events)

    def note_deadlocks(execute, *statement):
        try:
            return execute(*statement)
        except OperationalError as error:
            deadlocks.append(isinstance(error.__cause__, psycopg.errors.DeadlockDetected))
            raise

    def on_its_own_connection(work):
        try:
            connection.ensure_connection()
            with connection.execute_wrapper(note_deadlocks):
                return work()
        finally:
            connection.close()

    monkeypatch.setattr(follow_ups, "run", run_when_let)
    with ThreadPoolExecutor(2) as threads:
        start = partial(threads.submit, on_its_own_connection)
        try:
            running = [start(first)]
            assert written.wait(20)
            running.append(start(second))
            wait_until(waiting_for_a_lock, "the second transaction to wait for the first")
        finally:
            go_on.set()
        return [each.result() for each in running], sum(deadlocks)


@pytest.mark.parametrize("rival", RIVALS)
def test_aborting_a_tournaments_table_takes_turns_with(api, monkeypatch, rival):
    scene = Scene(api)

    (page, succeeded), deadlocks = collide(scene.abort, rival(scene), monkeypatch)

    assert (deadlocks, succeeded) == (0, True)
    assert "Aborted 1 game." in page.text
    assert Game.objects.get().phase == "aborted"


@pytest.mark.parametrize("rival", RIVALS)
def test_they_deadlock_if_the_abort_does_not_lock_the_tournament_first(api, monkeypatch, lock_order_violations, rival):
    scene = Scene(api)
    monkeypatch.setattr(attempts, "locking", SimpleNamespace(lock_games=lambda find: None))

    _, deadlocks = collide(scene.abort, rival(scene), monkeypatch)

    assert deadlocks == 1
    assert "tournaments.Tournament" in lock_order_violations[0]
    lock_order_violations.clear()


def test_a_row_that_appears_during_the_wait_is_locked_too_and_in_order(api):
    first, second, third = sorted(api.guest().player["id"] for _ in range(3))
    Player.objects.filter(pk=second).update(automated=True)

    def lock_the_programs():
        try:
            with transaction.atomic():
                programs = Player.objects.filter(automated=True).values_list("pk", flat=True)
                return locks.lock_found(lambda: {Player: programs.all()})[Player]
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as threads:
        with transaction.atomic():
            locks.lock(Player, [first, second, third])
            waiting = threads.submit(lock_the_programs)
            wait_until(waiting_for_a_lock, "the other transaction to wait")
            Player.objects.filter(pk=first).update(automated=True)

        assert waiting.result() == {first, second}


def test_the_clean_up_gives_way_to_a_lock_and_goes_on_next_time(api, clock):
    api.guest()
    clock.advance(UNUSED_GUEST_LIFETIME // timedelta(milliseconds=1) + 1)

    with ThreadPoolExecutor(1) as threads, transaction.atomic():
        locks.lock(Player, Player.objects.values_list("pk", flat=True))
        threads.submit(lambda: (clean_up(), connection.close())).result()
    assert Player.objects.count() == 1

    clean_up()
    assert Player.objects.count() == 0
