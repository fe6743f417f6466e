"""Bounds a process's database connections. Only the threads that take moves keep one of their own."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from queue import LifoQueue

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper


class Pool:
    """Lends Django's own connections, which open when they are first used.

    psycopg's pool would wait and retry while the database is away, where a request must be refused at once.
    """

    def __init__(self, size: int) -> None:
        self._idle: LifoQueue[BaseDatabaseWrapper | None] = LifoQueue()  # so that no more are opened than are needed
        for _ in range(size):
            self._idle.put(None)

    @contextmanager
    def lending(self) -> Iterator[None]:
        """Makes one of them the thread's default, unless it has one open already."""
        own = connections["default"]
        if own.connection is not None:
            yield
            return
        lent = self._idle.get() or _shareable()
        connections["default"] = lent
        try:
            yield
        finally:
            connections["default"] = own
            self._idle.put(lent)


class Share:
    """A part of a pool, for work that may take long and must leave some for the rest."""

    def __init__(self, pool: "Pool | Share", size: int) -> None:
        self._pool, self._room = pool, threading.Semaphore(size)

    @contextmanager
    def lending(self) -> Iterator[None]:
        with self._room, self._pool.lending():
            yield


def _shareable() -> BaseDatabaseWrapper:
    connection = connections.create_connection("default")
    connection.inc_thread_sharing()
    return connection
