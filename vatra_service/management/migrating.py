import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection

_MIGRATION_LOCK = 0x7661_7472


def migrate() -> None:
    """Brings the database up to date, taking turns with any other process that is doing the same."""
    try:
        with _one_at_a_time_on_sqlite() if connection.vendor == "sqlite" else _one_at_a_time_on_postgresql():
            call_command("migrate", interactive=False, verbosity=0)
    except (DatabaseError, sqlite3.DatabaseError) as error:
        raise CommandError(f"Cannot use the database ({str(error).splitlines()[0]}). Check DATABASE_URL.") from error
    finally:
        connection.close()


@contextmanager
def _one_at_a_time_on_sqlite() -> Iterator[None]:
    # An empty second database is a lock that works on every system, and ends with its process.
    with closing(sqlite3.connect(f"{connection.settings_dict['NAME']}-migrating", timeout=600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def _one_at_a_time_on_postgresql() -> Iterator[None]:
    with connection.cursor() as cursor:
        # Polled, because a blocking wait would run into the lock timeout.
        while not cursor.execute("SELECT pg_try_advisory_lock(%s)", [_MIGRATION_LOCK]).fetchone()[0]:
            time.sleep(0.2)
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
