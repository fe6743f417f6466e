"""A handover is the moment at which this process could send a Fire to a racer. The verdict forgives the time before it.

The next heartbeat stores them, as another process may give the verdict.
"""

from collections import deque
from contextlib import suppress

from games.models import Handover
from games.rules.values import Moment
from vatra_service.common import clock
from vatra_service.db import sql

unsaved: deque[sql.Row] = deque(maxlen=10_000)


def note(fire_id: str, asked_at: dict[int, Moment]) -> None:
    """`asked_at` says since when each seat has been waiting for news. With no seats, the Fire has been committed."""
    unsaved.append({"fire_id": fire_id, "asked_at": asked_at, "at": clock.now()})


def save() -> None:
    rows = []
    with suppress(IndexError):
        while True:
            rows.append(unsaved.popleft())
    try:
        sql.insert(Handover, rows)
    except Exception:
        unsaved.extend(rows)
        raise
