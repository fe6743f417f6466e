"""Runs PostgreSQL's pg_dump and pg_restore."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import CommandError
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from psycopg.pq import Conninfo

from vatra_service.db import postgresql

_BACKUP_CHECK_LOCK = 0x7661_7473
_LONGEST_RUN_SECONDS = 4 * 3600
# Where Debian, Red Hat and Homebrew keep each version's programs.
_FOLDERS = ("/usr/lib/postgresql/{}/bin", "/usr/pgsql-{}/bin", "/opt/homebrew/opt/postgresql@{}/bin")
_FOR_ANY_USER = ("--no-owner", "--no-privileges")
_WHICH_DATABASE = "SELECT pg_postmaster_start_time(), current_database()"


class Unavailable(CommandError):
    """No dump can be made or restored from here."""


class Failed(Exception):
    pass


class Server:
    """A connection to PostgreSQL itself, with the programs of its version."""

    def __init__(self, direct: BaseDatabaseWrapper) -> None:
        self.connection: psycopg.Connection[Any] = direct.connection
        self._programs = _find_programs(self.connection.info.server_version // 10_000)
        known = {option.keyword.decode() for option in Conninfo.get_defaults()}
        self._address = {name: value for name, value in direct.get_connection_params().items() if name in known}

    def dump(self, file: Path) -> None:
        self._run_connected("pg_dump", self._address, "--format=custom", f"--file={file}", folder=file.parent)
        _run(self._programs / "pg_restore", f"--file={os.devnull}", file)  # which reads all of it

    def try_restoring(self, file: Path, scratch: str) -> None:
        """Into a database that is dropped afterwards. Skipped if the user may make none, or it might fill the disk."""
        execute, address = self.connection.execute, self._address | {"dbname": scratch}
        # These and the lock end with the connection.
        execute(f"SET lock_timeout = '{_LONGEST_RUN_SECONDS}s'")
        execute("SET statement_timeout = 0")
        execute("SELECT pg_advisory_lock(%s)", [_BACKUP_CHECK_LOCK])
        try:
            execute(f"DROP DATABASE IF EXISTS {scratch} WITH (FORCE)")  # left by a backup that was killed
            if not self._has_room_for_a_second(file.parent):
                return
            encoding = self.connection.info.parameter_status("server_encoding")
            execute(f"CREATE DATABASE {scratch} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
        except psycopg.Error:
            return
        try:
            if _accepts(address):
                options = ("--single-transaction", *_FOR_ANY_USER)
                self._run_connected("pg_restore", address, *options, file, folder=file.parent)
        finally:
            execute(f"DROP DATABASE {scratch}")

    def script(self, file: Path, *options: str) -> Iterator[bytes]:
        """The lines of SQL that would restore a dump. After the last, raises `Failed` unless they were all of them."""
        command: list[str | Path] = [self._programs / "pg_restore", "--file=-", *_FOR_ANY_USER, *options, file]
        with TemporaryFile() as errors:
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as process:
                assert process.stdout
                yield from process.stdout
            if process.returncode:
                errors.seek(0)
                raise _failure(command[0], process.returncode, errors.read().decode(errors="replace"))

    def _has_room_for_a_second(self, folder: Path) -> bool:
        """PostgreSQL does not tell its free space, but often shares our disk. The copy is also written to its log."""
        [(size,)] = self.connection.execute("SELECT pg_database_size(current_database())")
        return bool(shutil.disk_usage(folder).free > 3 * size)

    def _run_connected(self, program: str, address: dict[str, Any], *arguments: str | Path, folder: Path) -> None:
        # In a file, as any user can read a command line.
        service = folder / "service"
        service.write_text("".join(["[vatra]\n", *(f"{name}={value}\n" for name, value in address.items())]))
        options = ("--no-password", "--dbname=service=vatra")
        _run(self._programs / program, *options, *arguments, PGSERVICEFILE=str(service))


@contextmanager
def connect() -> Iterator[Server]:
    """Takes the place of this thread's usual connection, so that a backup holds two at most."""
    usual, direct = connections["default"], connections.create_connection("default")
    direct.settings_dict = usual.settings_dict | settings.BACKUP_DATABASE
    # A server that is busy with a restore may take no data for longer than a move could wait.
    direct.settings_dict["OPTIONS"] = direct.settings_dict["OPTIONS"] | {"tcp_user_timeout": 0}
    with closing(direct), direct.wrap_database_errors:
        direct.ensure_connection()
        if postgresql.is_behind_a_pooler(direct):
            # The settings that pg_dump makes for its session would stay on the server's pooled connections.
            raise Unavailable(
                "A backup cannot go through a pooler. Set VATRA_BACKUP_DATABASE_URL to PostgreSQL's own address."
            )
        if settings.BACKUP_DATABASE and _identify(usual) != _identify(direct):
            raise CommandError("VATRA_BACKUP_DATABASE_URL must name the same database as DATABASE_URL does.")
        usual.close()
        yield Server(direct)


def _identify(connection: BaseDatabaseWrapper) -> object:
    with connection.cursor() as cursor:
        return cursor.execute(_WHICH_DATABASE).fetchone()


def _find_programs(wanted: int) -> Path:
    """The folder with those of the server's own version. A newer pg_dump writes what the server cannot restore."""
    others = set()
    for folder in map(Path, [*os.get_exec_path(), *(each.format(wanted) for each in _FOLDERS)]):
        version = _version(folder / "pg_dump")
        if version == wanted == _version(folder / "pg_restore"):
            return folder.absolute()
        others.add(version)
    found = ", ".join(map(str, sorted(others - {0, wanted})))
    instead = f" The pg_dump here is of version {found}." if found else ""
    raise Unavailable(f"Install pg_dump and pg_restore of version {wanted}, which the server has.{instead}")


def _accepts(address: dict[str, Any]) -> bool:
    """pg_hba.conf may keep the user to one database."""
    try:
        psycopg.connect(**address).close()
    except psycopg.OperationalError:
        return False
    return True


def _version(program: Path) -> int:
    """0 if it is not there."""
    try:
        found = re.search(r"\(PostgreSQL\) (\d+)", _run(program.absolute(), "--version"))
    except (OSError, Failed):
        return 0
    return int(found[1]) if found else 0


def _run(*command: str | Path, **environment: str) -> str:
    try:
        done = subprocess.run(
            command, env=os.environ | environment, capture_output=True, errors="replace", timeout=_LONGEST_RUN_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise Failed(f"{command[0]} had not finished after {_LONGEST_RUN_SECONDS // 3600} hours") from error
    if done.returncode:
        raise _failure(command[0], done.returncode, done.stderr)
    return done.stdout


def _failure(program: str | Path, status: int, errors: str) -> Failed:
    """Only the program's own lines, as the server's details may quote a row with hidden cards."""
    own = [line for line in errors.splitlines() if line.startswith(Path(program).name)]
    return Failed(" ".join(own) or f"{program} ended with status {status}")
