"""A web process's threads of its own: its heartbeat, and Celery's work for as long as Celery does not do it."""

import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import structlog
from django.conf import settings

from games.engine import heartbeats, wakeups
from games.models import Heartbeat
from games.services import cleanup
from games.timers import looking
from vatra_service.common import clock
from vatra_service.common.chores import chore

_ROUND_SECONDS = 1.0

log = structlog.get_logger(__name__)


@asynccontextmanager
async def running() -> AsyncIterator[None]:
    stopping = threading.Event()
    for work, alarm in ((_beat, threading.Event()), (_run_timers, wakeups.alarm), (_clean_up, threading.Event())):
        threading.Thread(target=_repeat, args=(work, alarm, stopping), name=work.__name__, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


def _repeat(work: Callable[[], float], alarm: threading.Event, stopping: threading.Event) -> None:
    """Runs a chore, which says how many seconds it may rest unless the alarm goes."""
    while not stopping.is_set():
        alarm.clear()
        rest = _ROUND_SECONDS
        with chore(work.__name__):
            rest = work()
        alarm.wait(rest)


def _beat() -> float:
    heartbeats.beat(Heartbeat.Role.WEB)
    # Only a Celery worker needs close beats: timers in this process know that it is up.
    return heartbeats.WEB_BEAT_MS / 1000 if settings.REDIS_URL else _ROUND_SECONDS


def _run_timers() -> float:
    if not _stand_in():
        return _ROUND_SECONDS
    swept_at = clock.now_ms()
    looking.sweep()
    due_at = looking.next_look(after=swept_at)
    return _ROUND_SECONDS if due_at is None else min((due_at - clock.now_ms()) / 1000, _ROUND_SECONDS)


def _clean_up() -> float:
    if _celery_is_away():
        cleanup.clean_up()
    return settings.CLEAN_UP_SECONDS


def _celery_is_away() -> bool:
    return not settings.REDIS_URL or not heartbeats.is_alive(Heartbeat.Role.CELERY)


def _stand_in() -> bool:
    needed = _celery_is_away()
    if needed != wakeups.standing_in.is_set():
        (wakeups.standing_in.set if needed else wakeups.standing_in.clear)()
        if settings.REDIS_URL and needed:
            log.warning("celery_silent", detail="This process runs the timers until the worker and beat answer.")
        elif settings.REDIS_URL:
            log.info("celery_alive")
    return needed
