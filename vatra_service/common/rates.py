"""Counts how often someone does a thing: in Redis for all processes together, and in this process alone without it."""

import threading
from collections.abc import Mapping
from hashlib import sha256
from ipaddress import IPv6Address, IPv6Network, ip_address
from math import ceil
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext_lazy
from rest_framework.request import Request

from vatra_service.common import clock, redis

# A window opens with its first count. Returns the count, and the milliseconds that are left.
_COUNT = """
local count = redis.call('incrby', KEYS[1], ARGV[1])
if count <= 0 then redis.call('del', KEYS[1]) return {0, 0} end
if redis.call('pttl', KEYS[1]) < 0 then redis.call('pexpire', KEYS[1], ARGV[2]) end
return {count, redis.call('pttl', KEYS[1])}
"""
_MOST_LOCAL_WINDOWS = 100_000

local_windows: dict[str, tuple[int, int]] = {}  # the count and the window's end
_lock = threading.Lock()


class RateExceeded(Exception):
    def __init__(self, refusal: str, wait_seconds: int) -> None:
        super().__init__(refusal)
        self.sentence, self.wait_seconds = gettext_lazy(refusal), wait_seconds


class Rate(NamedTuple):
    refusal: str  # in English, as it also names the count. Takes the `seconds` to wait
    most: int
    seconds: int

    def take(self, who: str) -> None:
        if settings.THROTTLE:
            count, left_ms = self._count(who, 1)
            if count > self.most:
                raise RateExceeded(self.refusal, max(1, ceil(left_ms / 1000)))

    def charge(self, who: str, count: int) -> None:
        """For work that turned out to be worth several. It is done by now, so only later ones are refused."""
        if settings.THROTTLE and count:
            self._count(who, count)

    def give_back(self, who: str) -> None:
        """For a rate of failures. Taking first, and giving back on success, also stops guesses made all at once."""
        if settings.THROTTLE:
            self._count(who, -1)

    def _count(self, who: str, step: int) -> tuple[int, int]:
        key = f"vatra:rate:{sha256(f'{self.refusal}:{who}'.encode()).hexdigest()[:32]}"
        shared = redis.attempt(lambda client: client.eval(_COUNT, 1, key, step, self.seconds * 1000))
        return (shared[0], shared[1]) if shared else _count_locally(key, step, self.seconds * 1000)


def client_address(request: HttpRequest | Request) -> str:
    return address_in(request.META)


def address_in(environ: Mapping[str, Any]) -> str:
    """Each trusted proxy appends its client to X-Forwarded-For. Whatever stands before that may be forged."""
    hops = [*environ.get("HTTP_X_FORWARDED_FOR", "").split(","), environ.get("REMOTE_ADDR", "")]
    try:
        address = ip_address(hops[-1 - settings.PROXIES].strip())
    except (IndexError, ValueError):
        return str(hops[-1])
    if isinstance(address, IPv6Address):  # one subscriber has a whole /64
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)


def _count_locally(key: str, step: int, window_ms: int) -> tuple[int, int]:
    now = clock.now_ms()
    with _lock:
        count, ends_at = local_windows.pop(key, (0, 0))
        if ends_at <= now:
            count, ends_at = 0, now + window_ms
        if count + step > 0:
            local_windows[key] = (count + step, ends_at)
        if len(local_windows) > _MOST_LOCAL_WINDOWS:
            del local_windows[next(iter(local_windows))]  # the longest unused
    return count + step, ends_at - now
