"""Tells a database from a restored copy of it, which has the same rows and may have the same settings.

It must outlast a restart, a reboot and a new container, so it holds no host name, path, device or start time.
"""

from pathlib import Path

from django.db import connection

from notifications.models import FeedEnd


def current() -> str:
    parts = _on_postgresql() if connection.vendor == "postgresql" else _on_sqlite()
    return ":".join(map(str, (connection.vendor, *parts)))


def _on_sqlite() -> tuple[int, ...]:
    """A copied file has another inode. A backup that is written over the original has another schema version."""
    with connection.cursor() as cursor:
        *_, file = cursor.execute("PRAGMA database_list").fetchone()
        (schema_version,) = cursor.execute("PRAGMA schema_version").fetchone()
    return Path(file).stat().st_ino if file else 0, schema_version


def _on_postgresql() -> tuple[int, ...]:
    """A restore makes the table anew, under another oid. Only another server could give it the same one."""
    with connection.cursor() as cursor:
        database, table, may_ask_for_the_server = cursor.execute(
            "SELECT oid, %s::regclass::oid, has_function_privilege('pg_control_system()', 'EXECUTE')"
            " FROM pg_database WHERE datname = current_database()",
            [FeedEnd._meta.db_table],
        ).fetchone()
        if not may_ask_for_the_server:
            return database, table
        (server,) = cursor.execute("SELECT system_identifier FROM pg_control_system()").fetchone()
    return server, database, table
