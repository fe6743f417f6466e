import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, connections
from django.db.migrations.recorder import MigrationRecorder

from vatra_service.common import postgresql

_MIGRATION_LOCK = 0x7661_7472
_SILENT_WAIT_SECONDS = 5


def migrate() -> None:
    """Brings the database up to date, taking turns with any other process that is doing the same."""
    try:
        with _one_at_a_time_on_sqlite() if connection.vendor == "sqlite" else _one_at_a_time_on_postgresql():
            _check_encoding()
            call_command("migrate", interactive=False, verbosity=0)
    except (DatabaseError, sqlite3.DatabaseError) as error:
        raise CommandError(f"Cannot use the database ({str(error).splitlines()[0]}). Check DATABASE_URL.") from error


def is_set_up() -> bool:
    return MigrationRecorder(connection).has_table()


def _check_encoding() -> None:
    if postgresql.holds_any_text():
        return
    fault = f"The database is in {postgresql.encoding()}, which cannot hold everyone's name."
    if not is_set_up():
        raise CommandError(f"{fault} Make one with: CREATE DATABASE vatra ENCODING 'UTF8' TEMPLATE template0")
    print(f"Warning: {fault} Back it up, and restore that into one in UTF8.", file=sys.stderr)


@contextmanager
def _one_at_a_time_on_sqlite() -> Iterator[None]:
    # An empty second database is a lock that works on every system, and ends with its process.
    with closing(sqlite3.connect(f"{connection.settings_dict['NAME']}-migrating", timeout=600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def _one_at_a_time_on_postgresql() -> Iterator[None]:
    """A second connection's transaction holds the lock. Behind a pooler, a session's lock would outlive its owner."""
    speak_at = time.monotonic() + _SILENT_WAIT_SECONDS
    with closing(connections.create_connection("default")) as guard:
        guard.set_autocommit(False)
        with guard.cursor() as cursor:
            # Polled, so that those who wait keep none of a pooler's connections from the one that migrates.
            while not cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [_MIGRATION_LOCK]).fetchone()[0]:
                guard.rollback()
                time.sleep(0.2)
                if time.monotonic() > speak_at:
                    print("Waiting for another process to finish migrating the database ...", file=sys.stderr)
                    speak_at = float("inf")
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        try:
            yield
        finally:
            guard.rollback()
