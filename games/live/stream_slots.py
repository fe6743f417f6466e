"""How many streams and waiting polls one caller may have open, over all processes.

A place is a lease that its process keeps renewing, so those of a process that was killed free themselves.
"""

import threading
import uuid
from collections.abc import Iterable
from typing import NamedTuple

from django.conf import settings
from django.utils.translation import gettext_lazy as _
from redis import Redis

from vatra_service.api.problems import THROTTLED
from vatra_service.common import clock, redis

MOST_FOR_A_PLAYER = 20
MOST_FOR_AN_ADDRESS = 200
MOST_FOR_A_HALL = 1000  # of one address, to tournaments: 500 phones that have yet to join, each as it reconnects
_LEASE_MS = 40_000

held: dict[str, set["StreamSlot"]] = {}  # in this process, by holder
_lock = threading.Lock()


class StreamSlot(NamedTuple):
    holder: str
    id: str

    @property
    def key(self) -> str:
        return f"vatra:places:{self.holder}"


def take(holder: str, most: int) -> StreamSlot | None:
    if not settings.THROTTLE:
        return None
    place = StreamSlot(holder, uuid.uuid4().hex)
    with _lock:
        held.setdefault(holder, set()).add(place)
        here = len(held[holder])
    if max(here, redis.attempt(lambda client: _lease(client, [place])[-1]) or 0) > most:
        free(place)
        raise THROTTLED(
            _("You have %(most)s streams or waiting polls open. Close one first."), {"most": most}, retry_after=5
        )
    return place


def free(place: StreamSlot | None) -> None:
    if place is None:
        return
    with _lock:
        held[place.holder].remove(place)
        if not held[place.holder]:
            del held[place.holder]
    _end_lease(place)


def renew_all() -> None:
    with _lock:
        places = [place for places in held.values() for place in places]
    if places:
        redis.attempt(lambda client: _lease(client, places))  # which also restores what a restarted Redis forgot
    for place in places:
        if place not in held.get(place.holder, ()):  # freed meanwhile
            _end_lease(place)


def _end_lease(place: StreamSlot) -> None:
    redis.attempt(lambda client: client.zrem(place.key, place.id))


def _lease(client: Redis, places: Iterable[StreamSlot]) -> list[int]:
    """The last answer is how many places the last holder has."""
    now, commands = clock.now_ms(), client.pipeline()
    for place in places:
        commands.zadd(place.key, {place.id: now + _LEASE_MS})
        commands.pexpire(place.key, _LEASE_MS)
        commands.zremrangebyscore(place.key, 0, now)
        commands.zcard(place.key)
    return commands.execute()
