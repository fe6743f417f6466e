"""What another program can do to a database that stays up."""

import signal
import sqlite3
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial

import psutil
import psycopg

from tests.support.stack import wait_until

_OURS = "faults"
_CONNECTIONS = "pg_stat_activity WHERE backend_type = 'client backend'"
_THE_SERVICES = f"SELECT pid FROM {_CONNECTIONS} AND application_name <> '{_OURS}'"
_IS_FULL = f"SELECT count(*) >= current_setting('max_connections')::int FROM {_CONNECTIONS}"


@contextmanager
def write_lock_held(service):
    with closing(sqlite3.connect(service.sqlite_file, timeout=30)) as database:
        database.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def rows_locked(service, games):
    with _connect(service) as database, database.transaction():
        database.execute("SELECT 1 FROM games_game WHERE id::text = ANY(%s) FOR UPDATE", [[game.id for game in games]])
        yield


@contextmanager
def no_free_connection(service, cut="false"):
    """Takes every free slot, and those of the service's connections of which `cut` is true."""
    with ExitStack() as taken:
        connect = partial(_connect, service, dbname="template1")
        control = taken.enter_context(connect())

        def all_are_taken():
            control.execute(f"SELECT pg_terminate_backend(pid) FROM ({_THE_SERVICES} AND {cut}) AS doomed")
            with suppress(psycopg.OperationalError):
                while True:
                    taken.enter_context(connect())
            return (
                control.execute(_IS_FULL).fetchone()[0] and not control.execute(f"{_THE_SERVICES} AND {cut}").rowcount
            )

        control.execute("ALTER DATABASE postgres ALLOW_CONNECTIONS false")  # or the service is quicker to a freed slot
        wait_until(all_are_taken, "every slot to be taken")
        control.execute("ALTER DATABASE postgres ALLOW_CONNECTIONS true")
        yield


def backends(service):
    """The processes behind the service's connections to PostgreSQL."""
    with _connect(service) as database:
        pids = {pid for (pid,) in database.execute(_THE_SERVICES)}
    return [child for child in psutil.Process(service.stack.processes["postgres"].pid).children() if child.pid in pids]


@contextmanager
def silent(backend):
    with suppress(psutil.NoSuchProcess):
        backend.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        with suppress(psutil.NoSuchProcess):
            backend.send_signal(signal.SIGCONT)


def _connect(service, **options):
    return psycopg.connect(service.stack.env["DATABASE_URL"], autocommit=True, application_name=_OURS, **options)
