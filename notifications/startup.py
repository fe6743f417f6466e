"""Where the courier runs: in Celery's worker, and in a web process for as long as that does Celery's work."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from celery.signals import worker_ready

from games import tasks
from games.timers import web_process
from notifications.webhooks.courier import Courier
from vatra_service.server import pools


@worker_ready.connect
def start_in_the_worker(**signal: object) -> None:
    """Not as tasks: a receiver that hangs would keep one of the threads that take the timers' tasks."""
    Courier(tasks.pool).start()


@asynccontextmanager
async def running() -> AsyncIterator[None]:
    courier = Courier(pools.slow, is_needed=web_process.does_celerys_work)
    courier.start()
    try:
        yield
    finally:
        courier.stop()
