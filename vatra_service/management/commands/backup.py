import os
import re
import sqlite3
import subprocess
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection, connections
from psycopg.pq import Conninfo

from vatra_service.common import clock, postgresql
from vatra_service.management.migrating import is_set_up


class Command(BaseCommand):
    help = "Writes a checked copy of the database into a folder. People may be playing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument(
            "--keep", type=int, metavar="N", help="then remove all but the newest N (default: keep all)"
        )

    def handle(self, *args: Any, folder: Path, keep: int | None, **options: Any) -> None:
        if keep is not None and keep < 1:
            raise CommandError("--keep must be 1 or more.")
        if not is_set_up():
            raise CommandError("The database is empty. Check DATABASE_URL or VATRA_DATA_DIR.")
        write, suffix = (_copy_sqlite, ".sqlite3") if connection.vendor == "sqlite" else (_dump_postgresql, ".dump")
        backup = folder / f"vatra-{clock.now():%Y%m%d-%H%M%S-%f}{suffix}"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=".unfinished-", dir=folder) as private:
                write(draft := Path(private, backup.name))
                draft.chmod(0o600)
                _flush(draft)
                draft.rename(backup)
            _flush(folder)
        except (OSError, sqlite3.Error) as error:
            raise CommandError(f"No backup was made ({error}).") from error
        if keep:
            _remove_older(backup, keep)
        self.stdout.write(str(backup))


def _copy_sqlite(path: Path) -> None:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(path)])
    with closing(sqlite3.connect(path)) as copy:
        (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise CommandError(f"No backup was made, as the copy is damaged ({verdict}).")


def _dump_postgresql(path: Path) -> None:
    if postgresql.is_behind_a_pooler(connections["default"]):
        # The settings that pg_dump makes for its session would stay on the server's pooled connections.
        raise CommandError("A backup cannot go through a pooler. Set DATABASE_URL to PostgreSQL's own address for it.")
    known = {option.keyword.decode() for option in Conninfo.get_defaults()}
    address = {name: value for name, value in connection.get_connection_params().items() if name in known}
    connection.close()
    # In a file, as any user can read a command line.
    service = path.with_name("service")
    service.write_text("".join(["[vatra]\n", *(f"{name}={value}\n" for name, value in address.items())]))
    dump = ["pg_dump", "--format=custom", "--no-password", f"--file={path}", "--dbname=service=vatra"]
    _run(*dump, PGSERVICEFILE=str(service))
    _run("pg_restore", f"--file={os.devnull}", str(path))  # which reads all of it


def _run(*command: str, **environment: str) -> None:
    try:
        done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    except FileNotFoundError:
        raise CommandError(f"Install {command[0]}, of your PostgreSQL server's version or later.") from None
    if done.returncode:
        raise CommandError(f"No backup was made ({' '.join(done.stderr.split())}).")


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _remove_older(newest: Path, keep: int) -> None:
    """Only what this command has written. The new one stays, whatever dates the others have."""
    ours = re.compile(rf"vatra-\d{{8}}-\d{{6}}-\d{{6}}{re.escape(newest.suffix)}")
    others = sorted(
        (each for each in newest.parent.iterdir() if ours.fullmatch(each.name) and each != newest), reverse=True
    )
    for each in others[keep - 1 :]:
        each.unlink(missing_ok=True)
