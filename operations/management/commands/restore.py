import shutil
import sqlite3
import tempfile
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from operations import migrating
from vatra_service import private_files


class Command(BaseCommand):
    help = "Puts an SQLite backup in place of the database, which is kept in a folder beside it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="as `backup` wrote it")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        database = migrating.sqlite_file()
        if database is None:
            raise CommandError("This restores SQLite. For PostgreSQL, use pg_restore, as docs/backups.md shows.")
        if _is_in_use(database):
            raise CommandError(f"Nothing was restored, as {database} is in use. Stop Vatra first.")
        try:
            private_files.make_folder(database.parent)
            with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=database.parent) as private:
                private_files.create(draft := Path(private, database.name))
                shutil.copyfile(file, draft)
                players = _count_players(draft)
                replaced = _move_aside(database)
                draft.rename(database)
        except (OSError, sqlite3.Error) as error:
            raise CommandError(f"Nothing was restored, as {file} is no usable backup ({error}).") from error
        self.stdout.write(f"Restored {file}, with {players:,} players, to {database}.")
        if replaced:
            self.stdout.write(f"The database that was there is in {replaced}.")


def _is_in_use(database: Path) -> bool:
    """SQLite gives this lock only to a database's sole connection. A damaged one must still be replaceable."""
    try:
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=rw", uri=True, timeout=0)) as alone:
            alone.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def _count_players(backup: Path) -> int:
    with closing(sqlite3.connect(backup)) as copy:
        (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(verdict)
        return int(copy.execute("SELECT count(*) FROM players_player").fetchone()[0])


def _move_aside(database: Path) -> Path | None:
    """With its write-ahead log, which SQLite would otherwise apply to the backup."""
    if not (files := [each for each in private_files.of_database(database) if each.exists()]):
        return None
    folder = Path(tempfile.mkdtemp(prefix="replaced-", dir=database.parent))
    for each in files:
        each.rename(folder / each.name)
    return folder
