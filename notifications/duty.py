"""Where the courier runs: in Celery's worker, and in a web process for as long as that stands in for Celery."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from celery.signals import worker_ready

from games import tasks
from games.engine import wakeups
from notifications.webhooks.courier import Courier
from vatra_service.server import routing


@worker_ready.connect
def start_in_the_worker(**signal: object) -> None:
    """Not as tasks: a receiver that hangs would keep one of the threads that take the timers' prompts."""
    Courier(tasks.for_chores).start()


@asynccontextmanager
async def running() -> AsyncIterator[None]:
    courier = Courier(routing.lingering, on_duty=lambda: wakeups.stand_in is not None)
    courier.start()
    try:
        yield
    finally:
        courier.stop()
