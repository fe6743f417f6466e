"""Writes, checks and prunes backups. It uses no model, so it can back up the database of any version."""

import os
import re
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.db.migrations.recorder import MigrationRecorder

from operations import migrating, pg_dump
from vatra_service import private_files
from vatra_service.common import clock

_KEPT_OF_ONE_SCHEMA = 3


def write(folder: Path, keep: int | None, label: str = "") -> Path:
    """Only backups of the same database, with the same label, count towards `keep`."""
    database_id = _database_id()
    programs = None if connection.vendor == "sqlite" else pg_dump.find_programs()
    ending = f"-{database_id}{label}{'.dump' if programs else '.sqlite3'}"
    backup = folder / f"vatra-{clock.now():%Y%m%d-%H%M%S-%f}{ending}"
    try:
        private_files.make_folder(folder)
        with TemporaryDirectory(prefix=".unfinished-", dir=folder) as private:
            private_files.create(draft := Path(private, backup.name))
            if programs:
                _dump_postgresql(programs, draft, database_id)
            else:
                _copy_sqlite(draft)
            _flush(draft)
            draft.rename(backup)
        _flush(folder)
    except (OSError, sqlite3.Error, DatabaseError, pg_dump.Failed) as error:
        raise CommandError(f"No backup was made ({' '.join(str(error).split())}).") from error
    if keep:
        _remove_older(backup, ending, keep)
    return backup


def write_before_migrating(folder: Path) -> Path:
    """A supervisor restarts a failing migration without end. That must neither fill the disk nor prune another's."""
    applied = MigrationRecorder(connection).migration_qs.count()
    return write(folder, _KEPT_OF_ONE_SCHEMA, label=f"-before-migration-{applied + 1}")


def _database_id() -> str:
    """A restored copy is in another place, and a new database in the same place was made at another time."""
    made_at = MigrationRecorder(connection).migration_qs.earliest("id").applied
    return sha256(f"{migrating.location()} {made_at.timestamp()}".encode()).hexdigest()[:12]


def _copy_sqlite(path: Path) -> None:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(path)])
    with closing(sqlite3.connect(path)) as copy:
        (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise CommandError(f"No backup was made, as the copy is damaged ({verdict}).")


def _dump_postgresql(programs: Path, draft: Path, database_id: str) -> None:
    pg_dump.dump(programs, draft)
    try:
        pg_dump.try_restoring(programs, draft, scratch=f"vatra_backup_check_{database_id}")
    except pg_dump.Failed as error:
        # It has all the rows, so it is worth more than nothing to someone who can mend it.
        kept = draft.replace(draft.parent.parent / f"vatra-{database_id}.unrestorable")
        raise pg_dump.Failed(f"the dump, kept as {kept}, cannot be restored: {error}") from error


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _remove_older(newest: Path, ending: str, keep: int) -> None:
    """The new one stays, whatever dates the others have."""
    ours = re.compile(rf"vatra-\d{{8}}-\d{{6}}-\d{{6}}{re.escape(ending)}")
    others = sorted(
        (each for each in newest.parent.iterdir() if ours.fullmatch(each.name) and each != newest), reverse=True
    )
    for each in others[keep - 1 :]:
        each.unlink(missing_ok=True)
