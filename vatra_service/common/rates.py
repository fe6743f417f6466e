"""Rate limits: counts how often someone does a thing, and refuses them past the limit.

Each process counts in its own memory, so that no move waits for Redis. A background thread adds the new counts to Redis
and reads back the totals of all processes.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from hashlib import sha256
from ipaddress import IPv6Address, IPv6Network, ip_address
from math import ceil
from typing import Any, NamedTuple

import structlog
from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext_lazy
from redis import Redis
from rest_framework.request import Request

from vatra_service.common import clock, redis

SHARE_EVERY_SECONDS = 0.2
_MOST_WINDOWS = 100_000
_MOST_KEYS_IN_A_COMMAND = 1000

# Takes a `_Step` for each key. Returns each key's total, and the milliseconds that are left of its window.
# Redis expires keys by the wall clock, so a window that is longer than it can be shows that the clock was set back.
_ADD = """
local totals = {}
for i, key in ipairs(KEYS) do
    local count, left = redis.call('incrby', key, ARGV[3 * i - 2]), redis.call('pttl', key)
    if count <= 0 then redis.call('del', key)
    elseif left < 0 or left > tonumber(ARGV[3 * i]) then redis.call('pexpire', key, ARGV[3 * i - 1]) end
    totals[i] = {math.max(count, 0), redis.call('pttl', key)}
end
return totals
"""

log = structlog.get_logger(__name__)


@dataclass(slots=True)
class Window:
    ends_at: int  # by the monotonic clock
    length_ms: int
    shared: int = 0  # the total of all processes, when we last talked to Redis
    unshared: int = 0  # what this process has counted since then

    @property
    def count(self) -> int:
        return self.shared + self.unshared


class _Step(NamedTuple):
    amount: int
    left_ms: int
    length_ms: int


windows: OrderedDict[str, Window] = OrderedDict()  # by Redis key, the least recently used first
_to_share: set[str] = set()
_lock = threading.Lock()  # never held while talking to Redis


class RateExceeded(Exception):
    def __init__(self, refusal: str, wait_ms: int) -> None:
        super().__init__(refusal)
        self.sentence, self.wait_seconds = gettext_lazy(refusal), max(1, ceil(wait_ms / 1000))


class Rate(NamedTuple):
    name: str  # part of the Redis key
    refusal: str  # the untranslated message, which takes the `seconds` to wait
    most: int
    seconds: int
    exact: bool = False  # asks Redis for each count, so it must not be counted for a move or on the event loop

    def take(self, who: str) -> None:
        """Counts one, and refuses it if it is past the limit."""
        if settings.THROTTLE:
            count, left_ms = self._add(who, 1)
            if count > self.most:
                raise RateExceeded(self.refusal, left_ms)

    def check(self, who: str) -> None:
        """Refuses if this process knows that the limit is used up. Counts nothing, and never waits for Redis."""
        if settings.THROTTLE:
            count, left_ms = self._add_locally(self._key(who), 0)
            if count >= self.most:
                raise RateExceeded(self.refusal, left_ms)

    def charge(self, who: str, count: int) -> None:
        """Counts extra for a request that turned out to be costly. Only later requests are refused for it."""
        if settings.THROTTLE and count:
            self._add(who, count)

    def give_back(self, who: str) -> None:
        """Undoes a `take`. To limit failures, take first and give back on success, so that parallel guesses count."""
        if settings.THROTTLE:
            self._add(who, -1)

    def _key(self, who: str) -> str:
        return f"vatra:rate:{self.name}:{sha256(who.encode()).hexdigest()[:32]}"

    def _add(self, who: str, step: int) -> tuple[int, int]:
        """Returns the new count, and the milliseconds that are left of its window."""
        key = self._key(who)
        if self.exact:
            steps = {key: _Step(step, self.seconds * 1000, self.seconds * 1000)}
            if totals := redis.attempt_if_healthy(lambda client: _add_in_redis(client, steps)):
                return totals[0]
        return self._add_locally(key, step)

    def _add_locally(self, key: str, step: int) -> tuple[int, int]:
        now = clock.monotonic_ms()
        with _lock:
            window = _window(key, now, self.seconds * 1000)
            if window.count <= 0:  # a window opens with its first count
                window.ends_at = now + window.length_ms
            window.unshared += max(step, -window.count)
            if settings.REDIS_URL:
                _to_share.add(key)
                _start_sharing()
            return window.count, window.ends_at - now


def client_address(request: HttpRequest | Request) -> str:
    return address_in(request.META)


def address_in(environ: Mapping[str, Any]) -> str:
    """Each trusted proxy appends its client's address to X-Forwarded-For. The client can forge any earlier entry."""
    hops = [*environ.get("HTTP_X_FORWARDED_FOR", "").split(","), environ.get("REMOTE_ADDR", "")]
    try:
        return _counted_address(hops[-1 - settings.PROXIES].strip())
    except (IndexError, ValueError):
        return str(hops[-1])


@lru_cache(maxsize=4096)
def _counted_address(text: str) -> str:
    address = ip_address(text)
    if isinstance(address, IPv6Address):  # a provider gives each customer a whole /64
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)


def share() -> None:
    """Adds this process's new counts to Redis, and learns the totals for the same keys."""
    for _ in range(0, len(_to_share), _MOST_KEYS_IN_A_COMMAND):
        redis.attempt_if_healthy(lambda client: _add_in_redis(client, _next_steps_to_share()))


def _next_steps_to_share() -> dict[str, _Step]:
    """Each step is sent only once. Redis may still run a command that timed out, and a retry would count it twice."""
    now = clock.monotonic_ms()
    steps: dict[str, _Step] = {}
    with _lock:
        while _to_share and len(steps) < _MOST_KEYS_IN_A_COMMAND:
            key = _to_share.pop()
            if (window := windows.get(key)) and window.ends_at > now:
                steps[key] = _Step(window.unshared, window.ends_at - now, window.length_ms)
                window.shared, window.unshared = window.count, 0
    return steps


def _add_in_redis(client: Redis, steps: Mapping[str, _Step]) -> list[tuple[int, int]]:
    totals: Any = client.eval(_ADD, len(steps), *steps, *(number for step in steps.values() for number in step))
    now, counts = clock.monotonic_ms(), []
    with _lock:
        for key, (total, left_ms) in zip(steps, totals, strict=True):
            window = _window(key, now, steps[key].length_ms)
            window.shared = total
            if total:
                window.ends_at = now + left_ms
            counts.append((window.count, window.ends_at - now))
    return counts


def _window(key: str, now: int, length_ms: int) -> Window:
    """The key's open window, or else an empty one. The caller holds the lock."""
    window = windows.get(key)
    if window is None or window.ends_at <= now:
        window = windows[key] = Window(now, length_ms)
    windows.move_to_end(key)
    if len(windows) > _MOST_WINDOWS:
        _to_share.discard(windows.popitem(last=False)[0])
    return window


@cache
def _start_sharing() -> None:
    def run() -> None:
        while True:
            time.sleep(SHARE_EVERY_SECONDS)
            try:
                share()
            except Exception:
                log.exception("chore_failed", chore="rates")

    threading.Thread(target=run, name="rates", daemon=True).start()
