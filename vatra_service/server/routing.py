"""Separate threads, so that no password hash, admin page, export or locked row holds up a move."""

from functools import lru_cache
from typing import NamedTuple

from django.conf import settings
from django.urls import Resolver404

from vatra_service.api.handoff import ITS_CALLER, Work
from vatra_service.api.middleware import resolve_once
from vatra_service.api.views import ApiView
from vatra_service.common.pools import Pool, Share
from vatra_service.server.lanes import BatchLane, Lane
from vatra_service.server.queues import Priority

_KEPT_FOR_MOVES = 2  # by that lane's thread and its spare
_POOLED = settings.DATABASE_CONNECTIONS - _KEPT_FOR_MOVES
connections = Pool(_POOLED)
lingering = Share(connections, _POOLED - 1)

moves = BatchLane("moves", start_within=1, finish_within=4, room=200)
tables = Lane("tables", threads=2, start_within=2, finish_within=4, pool=lingering)
reads = Lane("reads", threads=2, start_within=2, finish_within=4, pool=connections)
slow = Lane("slow", threads=2, start_within=15, finish_within=60, cuts_off=False, pool=Share(lingering, _POOLED - 2))
pages = Lane("pages", threads=1, start_within=10, finish_within=20)  # these need no database, and outlive it
# A lane of its own, or a crowd that hangs up at once would leave no room for requests.
endings = Lane("endings", threads=1, start_within=60, finish_within=60)
ALL = (moves, tables, reads, slow, pages)

# How many of one caller's requests may wait in a process.
MOST_WAITING_MOVES = 64
MOST_WAITING_REQUESTS = 1000  # a hall of phones behind one router is one caller, until they have signed in
MOST_WAITING_SLAMS = 1000


class Placement(NamedTuple):
    lane: Lane
    priority: Priority = Priority.REST
    most_waiting: int = MOST_WAITING_REQUESTS
    subject: str = ""  # what an outage of this request is an outage of

    @property
    def is_a_move(self) -> bool:
        return self.priority in (Priority.RACE, Priority.MOVES)


_PLACEMENTS = {
    Work.RACE: Placement(moves, Priority.RACE, MOST_WAITING_SLAMS),
    Work.MOVE: Placement(moves, Priority.MOVES, MOST_WAITING_MOVES),
    Work.READINESS: Placement(moves, most_waiting=MOST_WAITING_MOVES),
    Work.LOCKING: Placement(tables),
    Work.READ: Placement(reads),
    Work.SLOW: Placement(slow),
    Work.PAGE: Placement(pages),
}


def for_work(work: Work, subject: str = "") -> Placement:
    return _PLACEMENTS[work]._replace(subject=subject)


@lru_cache(maxsize=4096)
def place(method: str, path: str) -> Placement:
    """An API view names its own kind of work."""
    try:
        match = resolve_once(path.removesuffix("/") if path.startswith("/api/v1/") else path)
    except Resolver404:
        return _PLACEMENTS[Work.PAGE]
    view = getattr(match.func, "cls", None)
    if view is None or not issubclass(view, ApiView):
        return _PLACEMENTS[Work.SLOW if path.startswith("/admin/") else Work.PAGE]
    work = view.reading if method in ("GET", "HEAD", "OPTIONS") else view.writing
    return for_work(work, (match.kwargs | {ITS_CALLER: ITS_CALLER}).get(view.subject, ""))
