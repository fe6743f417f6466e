"""A web process's writer and timers. It does Celery's work when there is no Redis, or while Celery is silent."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import structlog
from django.conf import settings

from games.engine.writer import STUCK_SECONDS, writer
from games.fairness import heartbeats
from games.live.hub import KEEP_ALIVE_SECONDS, hub
from games.services import cleanup, presence
from games.timers import checks, scheduler
from games.timers.scheduler import CeleryScheduler, LocalScheduler
from vatra_service.api.handoff import Work
from vatra_service.common.queues import Busy
from vatra_service.db.chores import chore
from vatra_service.server import periodic, pools

_SWEEP_SECONDS = 1

log = structlog.get_logger(__name__)

_local = LocalScheduler(on_due=checks.wake)
_celery = CeleryScheduler(fallback=_local)


@asynccontextmanager
async def running() -> AsyncIterator[None]:
    writer.start()
    scheduler.use(_celery if settings.REDIS_URL else _local)
    async with periodic.repeating(
        (_on_a_pool(Work.UPKEEP, _sweep), _SWEEP_SECONDS),
        (_on_a_pool(Work.SLOW, _clean_up), settings.CLEAN_UP_SECONDS),
        (note_hosts, KEEP_ALIVE_SECONDS),
        (relieve_the_writer, STUCK_SECONDS / 2),
    ):
        yield


def does_celerys_work() -> bool:
    return not settings.REDIS_URL or _celery.worker_is_silent


async def relieve_the_writer() -> None:
    """While the writer is stuck on its connection, a pool's thread runs the next batches on its own."""
    while writer.is_stuck:
        if writer.has_work:
            await pools.run(Work.LOCKING, writer.run_a_batch, caller="writer")
        else:
            await asyncio.sleep(0.005)


async def note_hosts() -> None:
    """A host who follows their lobby on this process is still there, so nobody may take it over."""
    presence.note_hosts(
        game_id
        for game_id, game in hub.games.items()
        if any(presence.is_hosted_by(game.table, follower.viewer.present_id) for follower in game.followers)
    )


def _sweep() -> None:
    if settings.REDIS_URL and (silent := not heartbeats.celery_is_alive()) != _celery.worker_is_silent:
        _celery.worker_is_silent = silent
        if silent:
            log.warning("celery_silent", detail="This process runs the timers until the worker and beat answer.")
        else:
            log.info("celery_alive")
    if does_celerys_work():
        checks.sweep()
    else:
        checks.sweep_up_after_celery()


def _clean_up() -> None:
    if not settings.REDIS_URL or not heartbeats.celery_is_alive():
        cleanup.clean_up()


def _on_a_pool(work: Work, function: Callable[[], None]) -> periodic.Job:
    name = function.__name__.lstrip("_")

    async def job() -> None:
        try:
            await pools.run(work, chore(name)(function), caller=name)
        except Busy:
            log.warning("job_dropped", chore=name)

    return job
