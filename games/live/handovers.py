"""When each Fire could be handed to its racers here. The next heartbeat stores that, for whoever gives the verdict."""

from collections import deque

from games.models import Handover
from vatra_service.common import clock, sql

unsaved: deque[sql.Row] = deque(maxlen=10_000)


def note(fire_id: str, seats: list[int]) -> None:
    unsaved.append({"fire_id": fire_id, "seats": seats, "at": clock.now()})


def save() -> None:
    rows = []
    try:
        while True:
            rows.append(unsaved.popleft())
    except IndexError:
        pass
    try:
        sql.insert(Handover, rows)
    except Exception:
        unsaved.extend(rows)
        raise
