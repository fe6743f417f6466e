"""What a command may expect of its database. Only `serve` and `migrate` change a schema that exists."""

import sys
import time
from contextlib import suppress

from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection

from operations import migrating
from operations.migrating import Schema
from sandbox import mark
from vatra_service import environment, private_files
from vatra_service.db.database import UNREACHABLE

# But for `serve`, a command that is in none of these needs a database of this version.
_MAY_FIND_ANYTHING = {"migrate", "restore"}
_MAY_COME_FIRST = {"createsuperuser", "demo", "load_sqlite"}
_TAKE_ANY_VERSION = {"backup", "dbshell"}
_NEED_NO_DATABASE = {
    *("check", "diffsettings", "shell", "spectacular", "collectstatic", "findstatic", "startapp"),
    *("makemigrations", "showmigrations", "sqlmigrate", "squashmigrations", "optimizemigration"),
    *("makemessages", "compilemessages", "arena"),
}


def check(command: str) -> None:
    if file := migrating.sqlite_file():
        private_files.restrict_database(file)
    if command == "serve":
        return
    if command in _NEED_NO_DATABASE:
        migrating.make_no_file()
        if command == "shell":  # which must also open when the database is what needs mending
            with suppress(DatabaseError):
                mark.activate()
        return
    if command == "load_sqlite" and file:
        raise CommandError("Set DATABASE_URL to the PostgreSQL database that is to be filled.")
    if environment.database_is_in_doubt():
        raise CommandError(
            f"Nothing was done, as .env is for another database than {file}. Under Compose, run this in a container, "
            "as docs/backups.md shows. Otherwise add --env-file .env, or set VATRA_DATA_DIR."
        )
    if command in _MAY_FIND_ANYTHING:
        return
    found = _settled_schema()
    if found is Schema.NONE:
        _set_up_for(command)
    elif command in _TAKE_ANY_VERSION:
        return
    else:
        _require_current(found)
    mark.activate()


def check_for_the_worker() -> None:
    """Celery's worker may start before PostgreSQL does, or before `serve` has made the tables."""
    has_spoken = False
    while True:
        try:
            if (found := _settled_schema()) is not Schema.NONE:
                _require_current(found)
                with migrating.one_at_a_time():  # `serve` stores the mark after its last migration
                    mark.activate()
                return
            cause = "`serve` has not set it up"
        except UNREACHABLE as error:
            cause = str(error).partition("\n")[0]
        finally:
            connection.close()
        if not has_spoken:
            print(f"Waiting for the database {migrating.location()} ({cause}) ...", file=sys.stderr)
            has_spoken = True
        time.sleep(1)


def _settled_schema() -> Schema:
    if (found := migrating.schema()) is not Schema.EARLIER:
        return found
    with migrating.one_at_a_time():  # a server may be half way through migrating it
        return migrating.schema()


def _require_current(found: Schema) -> None:
    if found is Schema.LATER:
        raise migrating.from_a_later_version()
    if found is Schema.EARLIER:
        raise CommandError(
            f"The database {migrating.location()} is from an earlier version of Vatra, and was left as it is. "
            "To upgrade it, stop the old server, and run `serve` or `migrate`."
        )


def _set_up_for(command: str) -> None:
    """Only where the operator has named the place. Otherwise the server's settings have most likely been forgotten."""
    if command not in _MAY_COME_FIRST or not environment.names_a_database():
        raise CommandError(
            f"There is no database of Vatra's at {migrating.location()}. Give this command the server's --env-file, "
            "DATABASE_URL or VATRA_DATA_DIR. For a new installation, run `serve` or `migrate` first."
        )
    call_command("migrate", interactive=False, verbosity=0)
    print(f"Made a new database at {migrating.location()}.", file=sys.stderr)
