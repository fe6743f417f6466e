"""Calls to Redis. It only speeds things up, so a call times out quickly and never raises."""

import atexit
import queue
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import TypeVar

import structlog
from django.conf import settings
from kombu.exceptions import OperationalError
from redis import Redis, RedisError

Result = TypeVar("Result")

REST_SECONDS = 3
_MOST_QUEUED = 10_000

log = structlog.get_logger(__name__)


class _Breaker:
    """After a failure, Redis is left alone for `REST_SECONDS`."""

    resting_until = 0.0
    healthy = True  # whether the last attempt succeeded


def attempt(work: Callable[[Redis], Result]) -> Result | None:
    """The work's result, or None if Redis is not set up, fails, or failed a moment ago."""
    if not settings.REDIS_URL or time.monotonic() < _Breaker.resting_until:
        return None
    try:
        result = work(_client(settings.REDIS_URL))
    except (RedisError, OperationalError, OSError) as error:
        _Breaker.resting_until, _Breaker.healthy = time.monotonic() + REST_SECONDS, False
        log.warning("redis_unavailable", cause=str(error))
        return None
    _Breaker.healthy = True
    return result


def attempt_if_healthy(work: Callable[[Redis], Result]) -> Result | None:
    """Like `attempt`, but only the background thread retries a failed Redis, so callers wait once in an outage."""
    if _Breaker.healthy:
        return attempt(work)
    if time.monotonic() >= _Breaker.resting_until:
        later(Redis.ping)
    return None


def later(work: Callable[[Redis], object]) -> None:
    """Does the work on a background thread, for callers that must not wait: the event loop and the writer."""
    if settings.REDIS_URL:
        try:
            _background().put_nowait(work)
        except queue.Full:
            log.warning("redis_unavailable", cause="too much work is queued")


@cache
def _background() -> "queue.Queue[Callable[[Redis], object]]":
    waiting: queue.Queue[Callable[[Redis], object]] = queue.Queue(_MOST_QUEUED)

    def run() -> None:
        while True:
            try:
                attempt(waiting.get())
            except Exception:
                log.exception("chore_failed", chore="redis")
            waiting.task_done()

    threading.Thread(target=run, name="redis", daemon=True).start()
    atexit.register(waiting.join)  # a management command ends right after its last change
    return waiting


@cache
def _client(url: str) -> Redis:
    timeout = settings.REDIS_TIMEOUT_SECONDS
    return Redis.from_url(url, socket_timeout=timeout, socket_connect_timeout=timeout)
