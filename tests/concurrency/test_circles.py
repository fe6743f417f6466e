"""Members who ask at once. Each test has a twin without its guard."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import connection, transaction

from circles.models import Circle
from games.models import Game
from games.services import locking
from tests.concurrency.racing import outcomes, race, waiting_for_a_lock
from tests.support.circles import Group
from tests.support.stack import wait_until
from tests.support.tables import Party
from vatra_service.db import locks

pytestmark = [pytest.mark.postgresql, pytest.mark.usefixtures("real_commits")]


def tables_for_three_at_once(trio):
    group = Group(trio[0], trio)
    return {answer.ok["id"] for answer in race(*(partial(each.post, f"{group.path}/table") for each in trio))}


def test_members_who_ask_at_once_get_one_table(trio):
    assert len(tables_for_three_at_once(trio)) == 1


def test_each_opens_a_table_without_the_circles_lock(trio, monkeypatch):
    monkeypatch.setattr(locks, "lock_one", lambda model, pk: model.objects.get(pk=pk))

    assert len(tables_for_three_at_once(trio)) == 3


def two_keep_one_group(trio):
    """Both requests wait for the game's row, so neither has seen the other's circle when it begins."""
    party = Party.gather(trio)

    def keep(person):
        try:
            return person.post("/circles", {"name": "Friday", "from_game": party.id})
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads, transaction.atomic():
        locks.lock_one(Game, party.id)
        running = [threads.submit(keep, person) for person in trio[:2]]
        wait_until(lambda: waiting_for_a_lock() == 2, "both requests to wait")
    return outcomes(each.result() for each in running)


def test_two_who_keep_a_group_at_once_make_one_circle(trio):
    assert (two_keep_one_group(trio), Circle.objects.count()) == (["has_a_circle", "ok"], 1)


def test_both_make_a_circle_without_the_games_lock(trio, monkeypatch):
    monkeypatch.setattr(locking, "lock_and_outdate", lambda find: list(find()))

    assert two_keep_one_group(trio) == ["ok", "ok"]
