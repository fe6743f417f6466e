"""A web process does Celery's work for as long as Celery does not."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

import structlog
from django.conf import settings

from games.engine import wakeups
from games.fairness import heartbeats
from games.services import cleanup
from games.timers import looking
from vatra_service.common import clock
from vatra_service.db.chores import chore
from vatra_service.server import routing
from vatra_service.server.lanes import Busy, Lane
from vatra_service.server.queues import Priority

_SWEEP_SECONDS = 1

log = structlog.get_logger(__name__)

_sweeping = Lane("sweep", threads=1, start_within=30, finish_within=30, pool=routing.connections)


@asynccontextmanager
async def running() -> AsyncIterator[None]:
    stand_in = _StandIn(asyncio.get_running_loop())
    tasks = [
        asyncio.create_task(_repeat(_sweeping, stand_in.sweep, _SWEEP_SECONDS)),
        asyncio.create_task(_repeat(routing.slow, _clean_up, settings.CLEAN_UP_SECONDS)),
    ]
    try:
        yield
    finally:
        wakeups.stand_in = None
        for task in tasks:
            task.cancel()


class _StandIn:
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._set: set[tuple[str, int]] = set()
        if not settings.REDIS_URL:
            wakeups.stand_in = self._take

    def sweep(self) -> None:
        needed = _celery_is_away()
        if needed and not wakeups.stand_in:
            log.warning("celery_silent", detail="This process runs the timers until the worker and beat answer.")
        elif wakeups.stand_in and not needed:
            log.info("celery_alive")
        wakeups.stand_in = self._take if needed else None
        if needed:
            looking.sweep()
        else:
            looking.sweep_up_after_celery()

    def _take(self, prompt: wakeups.Prompt) -> None:
        self._loop.call_soon_threadsafe(self._set_timer, prompt)

    def _set_timer(self, prompt: wakeups.Prompt) -> None:
        if prompt[:2] not in self._set:
            self._set.add(prompt[:2])
            self._loop.call_later((prompt.not_before + 1 - clock.now_ms()) / 1000, self._go_off, prompt)

    def _go_off(self, prompt: wakeups.Prompt) -> None:
        self._set.remove(prompt[:2])
        look = partial(_as_chore, "look", partial(looking.answer_prompt, prompt.game_id, prompt.due_at))
        routing.moves.run_later(look, Priority.BOTS if prompt.for_a_bot else Priority.DEADLINES, caller=prompt.game_id)


async def _repeat(lane: Lane, work: Callable[[], None], rest_seconds: float) -> None:
    while True:
        with suppress(Busy):
            await lane.run(_as_chore, work.__name__, work)
        await asyncio.sleep(rest_seconds)


def _as_chore(name: str, work: Callable[[], None]) -> None:
    with chore(name):
        work()


def _clean_up() -> None:
    if _celery_is_away():
        cleanup.clean_up()


def _celery_is_away() -> bool:
    return not settings.REDIS_URL or not heartbeats.celery_is_alive()
