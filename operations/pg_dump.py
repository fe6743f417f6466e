"""Runs PostgreSQL's pg_dump and pg_restore."""

import os
import re
import subprocess
from contextlib import closing
from pathlib import Path
from typing import Any

import psycopg
from django.core.management import CommandError
from django.db import DatabaseError, connection, connections
from psycopg.pq import Conninfo

from vatra_service.db import postgresql

_BACKUP_CHECK_LOCK = 0x7661_7473
# Where Debian, Red Hat and Homebrew keep each version's programs.
_FOLDERS = ("/usr/lib/postgresql/{}/bin", "/usr/pgsql-{}/bin", "/opt/homebrew/opt/postgresql@{}/bin")


class Unavailable(CommandError):
    """No dump can be made from here."""


class Failed(Exception):
    pass


def find_programs() -> Path:
    """The folder with those of the server's own version. A newer pg_dump writes what the server cannot restore."""
    connection.ensure_connection()
    if postgresql.is_behind_a_pooler(connections["default"]):
        # The settings that pg_dump makes for its session would stay on the server's pooled connections.
        raise Unavailable("A backup cannot go through a pooler. Set DATABASE_URL to PostgreSQL's own address for it.")
    wanted = connection.connection.info.server_version // 10_000
    others = set()
    for folder in map(Path, [*os.get_exec_path(), *(each.format(wanted) for each in _FOLDERS)]):
        version = _version(folder / "pg_dump")
        if version == wanted == _version(folder / "pg_restore"):
            return folder.absolute()
        others.add(version)
    found = ", ".join(map(str, sorted(others - {0, wanted})))
    instead = f" The pg_dump here is of version {found}." if found else ""
    raise Unavailable(f"Install pg_dump and pg_restore of version {wanted}, which the server has.{instead}")


def dump(programs: Path, file: Path) -> None:
    _run_connected(programs / "pg_dump", "--format=custom", f"--file={file}", address=_address(), folder=file.parent)
    _run(programs / "pg_restore", f"--file={os.devnull}", file)  # which reads all of it


def try_restoring(programs: Path, file: Path, scratch: str) -> None:
    """Into a database that is dropped afterwards, as docs/backups.md would. Skipped if the user may make none."""
    address = _address() | {"dbname": scratch}
    with closing(connection), connection.cursor() as cursor:  # closing ends the lock and the settings
        cursor.execute("SET lock_timeout = 0")
        cursor.execute("SET statement_timeout = 0")
        cursor.execute("SELECT pg_advisory_lock(%s)", [_BACKUP_CHECK_LOCK])
        try:
            cursor.execute(f"DROP DATABASE IF EXISTS {scratch}")  # left by a backup that was killed
            cursor.execute(
                f"CREATE DATABASE {scratch} ENCODING '{postgresql.encoding()}' LOCALE 'C' TEMPLATE template0"
            )
        except DatabaseError:
            return
        try:
            if _accepts(address):
                options = ("--single-transaction", "--no-owner", "--no-privileges")
                _run_connected(programs / "pg_restore", *options, file, address=address, folder=file.parent)
        finally:
            cursor.execute(f"DROP DATABASE {scratch}")


def _address() -> dict[str, Any]:
    known = {option.keyword.decode() for option in Conninfo.get_defaults()}
    return {name: value for name, value in connection.get_connection_params().items() if name in known}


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


def _run_connected(program: Path, *arguments: str | Path, address: dict[str, Any], folder: Path) -> None:
    # In a file, as any user can read a command line.
    service = folder / "service"
    service.write_text("".join(["[vatra]\n", *(f"{name}={value}\n" for name, value in address.items())]))
    _run(program, "--no-password", "--dbname=service=vatra", *arguments, PGSERVICEFILE=str(service))


def _run(*command: str | Path, **environment: str) -> str:
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise Failed(done.stderr or f"{command[0]} ended with status {done.returncode}")
    return done.stdout
