import select
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connections

_MIGRATION_LOCK = 0x7661_7472


def drop_broken_connection() -> None:
    """Forgets this thread's connection if the server has hung up on it, without the cost of a query."""
    connection = connections["default"]
    raw = connection.connection
    if raw is None or connection.vendor != "postgresql" or connection.in_atomic_block:
        return
    # An idle connection has nothing to read, unless it is the server's goodbye.
    if not raw.closed:
        watch = select.poll()
        watch.register(raw.fileno(), select.POLLIN)
        if not watch.poll(0):
            return
    with suppress(Error):
        connection.close()


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Lets servers that start together on one PostgreSQL database take turns."""
    connection = connections["default"]
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        # Polled, because a blocking wait would run into the lock timeout.
        while not cursor.execute("SELECT pg_try_advisory_lock(%s)", [_MIGRATION_LOCK]).fetchone()[0]:
            time.sleep(0.2)
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
