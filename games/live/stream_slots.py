"""Limits how many streams and waiting polls one caller may have open, over all processes.

In Redis a slot is a lease that its process keeps renewing, so the slots of a killed process expire by themselves.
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
MOST_FOR_A_HALL = 1000  # tournament streams from one address: 500 phones, each with two while it reconnects
_LEASE_MS = 40_000
_MOST_RELEASED = 10_000  # past this, while Redis is away, a released slot's lease is left to expire


class StreamSlot(NamedTuple):
    holder: str
    id: str

    @property
    def key(self) -> str:
        return f"vatra:places:{self.holder}"


held: dict[str, set[StreamSlot]] = {}  # in this process, by holder
_released: set[StreamSlot] = set()  # whose leases the background thread has yet to remove from Redis
_lock = threading.Lock()


def acquire(holder: str, most: int) -> StreamSlot | None:
    """Asks Redis, so do not call it on the event loop."""
    if not settings.THROTTLE:
        return None
    slot = StreamSlot(holder, uuid.uuid4().hex)
    with _lock:
        held.setdefault(holder, set()).add(slot)
        here = len(held[holder])
        # A client that polls again at once must not be refused because its last poll still has a lease.
        released = [each for each in _released if each.holder == holder]
    everywhere = redis.attempt_if_healthy(lambda client: _write_leases(client, [slot], released)[-1])
    if max(here, everywhere or 0) > most:
        release(slot)
        raise THROTTLED(
            _("You have %(most)s streams or waiting polls open. Close one first."), {"most": most}, retry_after=5
        )
    return slot


def release(slot: StreamSlot | None) -> None:
    """Never waits for Redis."""
    if slot is None:
        return
    with _lock:
        held[slot.holder].remove(slot)
        if not held[slot.holder]:
            del held[slot.holder]
        if settings.REDIS_URL and len(_released) < _MOST_RELEASED:
            _released.add(slot)
    redis.later(lambda client: _update_redis(client, renew=False))


def renew_all() -> None:
    """Never waits for Redis. It also restores the leases that a restarted Redis has lost."""
    redis.later(lambda client: _update_redis(client, renew=True))


def _update_redis(client: Redis, renew: bool) -> None:
    """Runs only on the one background thread, so a renewal cannot overtake the removal of the same lease."""
    with _lock:
        slots = [slot for slots in held.values() for slot in slots] if renew else []
        released = list(_released)
    _write_leases(client, slots, released)
    with _lock:
        _released.difference_update(released)


def _write_leases(client: Redis, slots: Iterable[StreamSlot], released: Iterable[StreamSlot]) -> list[int]:
    """The last number returned is how many leases the last slot's holder has."""
    now, commands = clock.now_ms(), client.pipeline()
    for slot in released:
        commands.zrem(slot.key, slot.id)
    for slot in slots:
        commands.zadd(slot.key, {slot.id: now + _LEASE_MS})
        commands.pexpire(slot.key, _LEASE_MS)
        commands.zremrangebyscore(slot.key, 0, now)
        commands.zremrangebyscore(slot.key, now + 2 * _LEASE_MS, "+inf")  # leases from before the clock was set back
        commands.zcard(slot.key)
    return commands.execute()
