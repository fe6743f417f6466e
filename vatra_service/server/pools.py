"""A web process's thread pools, and which kind of work runs on which."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from django.conf import settings

from vatra_service.api.handoff import Work
from vatra_service.server.threads import ThreadPool

Result = TypeVar("Result")

_THREADS = settings.DATABASE_CONNECTIONS - 1  # the engine's writer has the other connection

quick = ThreadPool("quick", _THREADS // 2)
slow = ThreadPool("slow", _THREADS - _THREADS // 2)
pages = ThreadPool("pages", 1)  # uses no database, so that pages and /healthz still answer while that is frozen

_POOLS = dict.fromkeys((Work.RACE, Work.MOVE, Work.READ, Work.BROWSING, Work.UPKEEP), quick) | {Work.PAGE: pages}


def pool_for(work: Work) -> ThreadPool:
    return _POOLS.get(work, slow)


def run(work: Work, function: Callable[..., Result], *args: Any, caller: str = "") -> Awaitable[Result]:
    return pool_for(work).run(work, function, *args, caller=caller)
