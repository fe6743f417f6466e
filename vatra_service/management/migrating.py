import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection

from vatra_service.common.database import one_at_a_time


def migrate() -> None:
    """Brings the database up to date, taking turns with any other process that is doing the same."""
    try:
        with _one_at_a_time_on_sqlite() if connection.vendor == "sqlite" else one_at_a_time():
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
