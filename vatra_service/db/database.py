"""Keeps a thread's connection from failing it, or from holding up the other threads."""

import select
import socket
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import psycopg
from django.db import DataError, Error, InterfaceError, InternalError, OperationalError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper

UNREACHABLE = (OperationalError, InterfaceError, InternalError)  # the last for a server that is read-only
_WATCH_SECONDS = 0.5

_cut_at: dict[BaseDatabaseWrapper, float] = {}
_next_writer = threading.Lock()


class StayedLocked(OperationalError):
    """Our own code gave up waiting for a row, as the database does after its `lock_timeout`."""


def execute(connection: BaseDatabaseWrapper, statement: str, parameters: Sequence[Any]) -> CursorWrapper:
    """For a statement that is run again and again, whose own cursor remembers how to convert its values."""
    raw = connection.connection
    if connection.vendor != "postgresql" or raw is None or connection.queries_logged:
        cursor = connection.cursor()
    else:
        cursors = vars(raw).setdefault("vatra_cursors", {})  # they end with the connection
        cursor = cursors.get(statement) or cursors.setdefault(statement, connection.cursor())
    cursor.execute(statement, parameters)
    return cursor


def drop_broken_connection() -> None:
    """Forgets this thread's connection if the server has hung up on it or is read-only, without the cost of a query."""
    connection = connections["default"]
    raw = connection.connection
    if raw is None or connection.vendor != "postgresql" or connection.in_atomic_block:
        return
    # An idle connection has nothing to read, unless it is the server's goodbye.
    if not raw.closed and not (connection.errors_occurred and _is_read_only(raw)):
        watch = select.poll()
        watch.register(raw.fileno(), select.POLLIN)
        if not watch.poll(0):
            return
    with suppress(Error):
        connection.close()


@contextmanager
def cut_off_after(seconds: float) -> Iterator[None]:
    """Breaks this thread's connection if the block lasts longer. TCP cannot tell that a live server has gone silent."""
    connection = connections["default"]
    if connection.vendor == "postgresql":
        _keep_watch()
        _cut_at[connection] = time.monotonic() + seconds
    try:
        yield
    finally:
        _cut_at.pop(connection, None)


def wait_briefly_for_locks() -> None:
    """For this transaction, which others share. If its process freezes, the database ends it and frees its locks."""
    connection = connections["default"]
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT set_config('lock_timeout', '20ms', true),"
                " set_config('idle_in_transaction_session_timeout', '3s', true)"
            )


@contextmanager
def brief_transaction() -> Iterator[None]:
    """One that waits briefly for locks, unless it is part of a caller's own."""
    outermost = not connections["default"].in_atomic_block
    with transaction.atomic():
        if outermost:
            wait_briefly_for_locks()
        yield


def could_not_hold_the_text(error: Exception) -> bool:
    """A database that is not in UTF-8 lacks some letters, or counts their bytes."""
    causes = (psycopg.errors.UntranslatableCharacter, psycopg.errors.StringDataRightTruncation)
    return isinstance(error, DataError) and isinstance(error.__cause__, causes)


def _is_read_only(raw: psycopg.Connection[Any]) -> bool:
    """After a failover, a new connection may find the new primary."""
    return "on" in map(raw.info.parameter_status, ("in_hot_standby", "default_transaction_read_only"))


def met_a_lock(error: Exception) -> bool:
    causes = (psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected)
    return isinstance(error, StayedLocked) or isinstance(error.__cause__, causes)


def take_turns_to_write(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    """SQLite's writers poll for its one lock, so a thread that writes without pause could starve the others."""
    if connection.vendor == "sqlite" and _begin_in_turn not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _begin_in_turn)


def _begin_in_turn(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
    in_line = sql.startswith("BEGIN") and _next_writer.acquire(timeout=1)
    try:
        return execute(sql, *rest)
    finally:
        if in_line:
            _next_writer.release()


@cache
def _keep_watch() -> None:
    def watch() -> None:
        while True:
            time.sleep(_WATCH_SECONDS)
            for connection, cut_at in _cut_at.copy().items():
                if time.monotonic() > cut_at and (raw := connection.connection):
                    _shut_down(raw)

    threading.Thread(target=watch, name="connections", daemon=True).start()


def _shut_down(raw: psycopg.Connection[Any]) -> None:
    with suppress(OSError, psycopg.Error), socket.socket(fileno=socket.dup(raw.fileno())) as copy:
        copy.shutdown(socket.SHUT_RDWR)
