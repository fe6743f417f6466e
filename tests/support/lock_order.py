"""Fails any test in which the product takes locks against the order of `vatra_service.db.locks`.

One transaction is enough to show the fault, so every test looks for it, and no race is needed. Three things count as
taking a lock: a call of `locks`, the engine's write in a caller's transaction, and any UPDATE or DELETE, which triggers
report on SQLite.
"""

import sys
import threading
import traceback
from pathlib import Path

import pytest
from django.apps import apps
from django.core.signals import request_started
from django.db import connection, transaction
from django.db.backends.signals import connection_created
from django.db.models.signals import post_save
from django.dispatch import receiver

from games.engine import store
from vatra_service.db import database, locks

# Rows that are changed only under the lock of another: its kind, and the column that has its id.
GUARDED = {
    "players.Membership": ("players.Player", "player_id"),
    "players.SignInCode": ("players.Player", "player_id"),
    "players.Token": ("players.Player", "player_id"),
    "circles.Member": ("circles.Circle", "circle_id"),
    "tournaments.Entrant": ("tournaments.Tournament", "tournament_id"),
    "tournaments.RoundTable": ("tournaments.Tournament", "tournament_id"),
    "games.Agreement": ("games.Game", "game_id"),
    "games.Ban": ("games.Game", "game_id"),
    "games.Event": ("games.Game", "game_id"),
    "games.Punishment": ("games.Game", "game_id"),
    "games.Seat": ("games.Game", "game_id"),
    "games.Statistics": ("games.Statistics", "player_id"),
    "games.Rating": ("games.Statistics", "player_id"),
    "games.Rivalry": ("games.Statistics", "player_id"),
}
_ROOT = Path(__file__).parents[2]
_NOT_THE_PRODUCT = tuple(str(_ROOT / each) for each in ("tests", ".venv", "vatra_service/db"))  # which runs all queries
_BEGIN_BRIEF_TRANSACTIONS = (store.save.__code__, database.brief_transaction.__wrapped__.__code__)
_EVERY_ROW = "~" * 32  # sorts after every id


class Watch(threading.local):
    """What this thread's transaction has locked."""

    def __init__(self, violations):
        self.violations = violations
        self.savepoints = []  # what was held when each `atomic` began
        self.held, self.inserted, self.exempt = frozenset(), set(), False

    def begin(self):
        if not self.savepoints:
            self.held, self.inserted, self.exempt = frozenset(), set(), _waits_briefly()
        self.savepoints.append(self.held)

    def end(self, rolled_back):
        held_before = self.savepoints.pop() if self.savepoints else frozenset()
        if rolled_back:
            self.held = held_before

    def begin_a_request(self, **signal):
        """A transaction that is open now is a test's, which will undo the request."""
        self.savepoints = []

    def insert(self, kind, row_id):
        """Nobody else can see a new row, so nobody can hold it."""
        self.inserted.add(_row(kind, row_id))

    def take(self, kind, row_id):
        if not self.savepoints or self.exempt or kind not in locks.ORDER:
            return
        row = _row(kind, row_id)
        if row in self.held or row in self.inserted or _row(kind, _EVERY_ROW) in self.held:
            return
        if self.held and row < (last := max(self.held)):
            frames = [each for each in traceback.extract_stack() if _is_the_products(each.filename)]
            if stack := "".join(traceback.format_list(frames)):  # or a test is setting up or clearing up
                self.violations.append(f"{kind} {row[1]} was locked after {locks.ORDER[last[0]]} {last[1]}:\n{stack}")
        self.held |= {row}


def _row(kind, row_id):
    return locks.ORDER.index(kind), str(row_id).replace("-", "").rjust(32, "0")


def _is_the_products(filename):
    return filename.startswith(str(_ROOT)) and not filename.startswith(_NOT_THE_PRODUCT)


def _waits_briefly():
    """Whether the transaction that is beginning gives up on a lock after 20 ms."""
    return any(frame.f_code in _BEGIN_BRIEF_TRANSACTIONS for frame, _ in traceback.walk_stack(sys._getframe()))


def _report_changes(connection, **signal):
    """Adds temporary triggers, which end with the connection, or with a transaction that is rolled back."""
    raw = connection.connection
    if connection.vendor != "sqlite" or connection.alias != "default":
        return
    raw.create_function("take", 2, _watch.take)
    raw.create_function("inserted", 2, _watch.insert)
    for label, (kind, column) in ({label: (label, "id") for label in locks.ORDER} | GUARDED).items():
        table = apps.get_model(label)._meta.db_table
        calls = dict.fromkeys(("UPDATE", "DELETE"), f"take('{kind}', OLD.{column})")
        if column == "id":
            calls["INSERT"] = f"inserted('{kind}', NEW.id)"
        for event, call in calls.items():
            raw.execute(
                f"CREATE TEMP TRIGGER IF NOT EXISTS {table}_{event} AFTER {event} ON {table} BEGIN SELECT {call}; END"
            )


_watch = Watch([])
request_started.connect(_watch.begin_a_request)


@receiver(post_save)
def _report_new_row(instance, created, **signal):
    """For PostgreSQL, which has no triggers to report it."""
    if created and instance._meta.label in locks.ORDER:
        _watch.insert(instance._meta.label, instance.pk)


@pytest.fixture(autouse=True)
def lock_order_violations(request):
    """The list of them, which must be empty when the test ends."""
    if not (request.node.get_closest_marker("django_db") or "db" in request.fixturenames):
        yield []
        return
    request.getfixturevalue("django_db_setup")
    if connection.connection:
        _report_changes(connection)
    connection_created.connect(_report_changes)
    _watch.violations.clear()
    with pytest.MonkeyPatch.context() as patches:
        _watch_transactions(patches)
        _watch_locks(patches)
        yield _watch.violations
    connection_created.disconnect(_report_changes)
    if _watch.violations:
        pytest.fail(f"Locks were taken out of order. {_watch.violations[0]}", pytrace=False)


def _watch_transactions(patches):
    enter, leave = transaction.Atomic.__enter__, transaction.Atomic.__exit__

    def watched_enter(atomic):
        enter(atomic)
        if not atomic._from_testcase:
            _watch.begin()

    def watched_exit(atomic, error, *rest):
        if not atomic._from_testcase:
            _watch.end(rolled_back=bool(error) or connection.needs_rollback)
        return leave(atomic, error, *rest)

    patches.setattr(transaction.Atomic, "__enter__", watched_enter)
    patches.setattr(transaction.Atomic, "__exit__", watched_exit)


def _watch_locks(patches):
    lock, lock_table, save = locks.lock, locks.lock_table, store.save

    def watched_lock(model, ids, by="pk"):
        rows = lock(model, ids, by)
        assert _watch.savepoints, "a lock outside a transaction holds nothing"
        for row in rows:
            _watch.take(model._meta.label, getattr(row, by))
        return rows

    def watched_lock_table(model):
        _watch.take(model._meta.label, _EVERY_ROW)
        lock_table(model)

    def watched_save(drafts):
        """Any command could have ended its game and so locked its tournament, whether or not it does in this test."""
        for draft in drafts:
            (_watch.take if draft.before.version else _watch.insert)("games.Game", draft.table.id)
            if tournament_id := draft.table.state.tournament:
                _watch.take("tournaments.Tournament", tournament_id)
        return save(drafts)

    patches.setattr(locks, "lock", watched_lock)
    patches.setattr(locks, "lock_table", watched_lock_table)
    patches.setattr(store, "save", watched_save)
