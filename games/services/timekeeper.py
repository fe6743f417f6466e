"""A web process's two threads of its own: its heartbeat, and the timers for as long as Celery does not run them."""

import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import structlog
from django.conf import settings
from django.db import InterfaceError, OperationalError

from games.models import Heartbeat
from games.services import heartbeats, prompts, timers
from vatra_service.common import clock
from vatra_service.common.database import drop_broken_connection

_ROUND_SECONDS = 1.0

log = structlog.get_logger(__name__)


@asynccontextmanager
async def running() -> AsyncIterator[None]:
    stopping = threading.Event()
    for chore, alarm in ((_beat, threading.Event()), (_run_timers, prompts.alarm)):
        threading.Thread(target=_repeat, args=(chore, alarm, stopping), name=chore.__name__, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


def _repeat(chore: Callable[[], float], alarm: threading.Event, stopping: threading.Event) -> None:
    """Runs a chore, which says how many seconds it may rest unless the alarm goes."""
    while not stopping.is_set():
        alarm.clear()
        rest = _ROUND_SECONDS
        try:
            drop_broken_connection()
            rest = chore()
        except (OperationalError, InterfaceError) as error:
            log.warning("database_unavailable", cause=str(error).partition("\n")[0])
        except Exception:
            log.exception("chore_failed", chore=chore.__name__)
        alarm.wait(rest)


def _beat() -> float:
    heartbeats.beat(Heartbeat.Role.WEB)
    # Only a Celery worker needs close beats: timers in this process know that it is up.
    return heartbeats.WEB_BEAT_MS / 1000 if settings.REDIS_URL else _ROUND_SECONDS


def _run_timers() -> float:
    if not _stand_in():
        return _ROUND_SECONDS
    swept_at = clock.now_ms()
    timers.sweep()
    due_at = timers.next_look(after=swept_at)
    return _ROUND_SECONDS if due_at is None else min((due_at - clock.now_ms()) / 1000, _ROUND_SECONDS)


def _stand_in() -> bool:
    needed = not settings.REDIS_URL or not heartbeats.is_alive(Heartbeat.Role.CELERY)
    if needed != prompts.standing_in.is_set():
        (prompts.standing_in.set if needed else prompts.standing_in.clear)()
        if settings.REDIS_URL and needed:
            log.warning("celery_silent", detail="This process runs the timers until the worker and beat answer.")
        elif settings.REDIS_URL:
            log.info("celery_alive")
    return needed
