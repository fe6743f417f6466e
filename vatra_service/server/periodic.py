"""A web process's background jobs, which run on its event loop."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import structlog
from django.db import Error
from redis import RedisError

from vatra_service.common.queues import Busy

Job = Callable[[], Awaitable[object]]

log = structlog.get_logger(__name__)


async def repeat(job: Job, pause_seconds: float) -> None:
    """Runs the job again and again. A failure is logged, and ends only that run."""
    while True:
        try:
            await job()
        except (Error, Busy, RedisError, OSError) as error:
            log.warning("followers_delayed", chore=job.__name__, cause=type(error).__name__)
        except Exception:
            log.exception("chore_failed", chore=job.__name__)
        await asyncio.sleep(pause_seconds)


@asynccontextmanager
async def repeating(*jobs: tuple[Job, float]) -> AsyncIterator[None]:
    """Each job, with its pause in seconds, until the block ends."""
    tasks = [asyncio.create_task(repeat(*job)) for job in jobs]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=1)
