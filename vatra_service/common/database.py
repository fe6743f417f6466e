import select
from contextlib import suppress

from django.db import Error, connections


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
