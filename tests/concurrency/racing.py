"""Makes requests collide, every time."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from unittest.mock import patch

from django.db import connection

from games.engine import store
from vatra_service.db import sql

_PATIENCE_SECONDS = 20


def race(*racers, in_order=False):
    """Runs each racer on its own thread and connection, and returns their results.

    Each is held just before it first stores anything, until all have got that far or are waiting for a lock.
    So all have decided without knowing of the others. Then they go on together, or one after another.
    """
    write, own, held = store.save, threading.local(), set()
    gates = [threading.Event() for _ in racers]

    def write_when_let(*args):
        held.add(own.gate)
        assert own.gate.wait(_PATIENCE_SECONDS)
        return write(*args)

    def run(racer, gate):
        own.gate = gate
        try:
            return racer()
        finally:
            connection.close()

    with patch.object(store, "save", write_when_let), ThreadPoolExecutor(len(racers)) as threads:
        running = [threads.submit(run, racer, gate) for racer, gate in zip(racers, gates, strict=True)]
        try:
            give_up_at = time.monotonic() + _PATIENCE_SECONDS
            while len(held) + waiting_for_a_lock() < len(racers):
                done, _ = wait(running, timeout=0.005)
                assert not done, f"a racer never reached the write: {[each.result() for each in done]}"
                assert time.monotonic() < give_up_at
            for gate, racer in zip(gates, running, strict=True):
                gate.set()
                if in_order:
                    wait([racer], _PATIENCE_SECONDS)
        finally:
            for gate in gates:
                gate.set()
        return [racer.result() for racer in running]


def outcomes(answers):
    return sorted("ok" if answer.status < 300 else answer.refusal for answer in answers)


def waiting_for_a_lock():
    with connection.cursor() as cursor:
        return cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted").fetchone()[0]


def rewrite_the_write(monkeypatch, rewrite):
    """Takes a guard out of the statement that stores games."""
    statement = sql._one_statement
    monkeypatch.setattr(sql, "_one_statement", lambda *shape: rewrite(statement(*shape)))
