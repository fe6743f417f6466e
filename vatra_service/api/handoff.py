"""What a synchronous view and the asynchronous front tell each other. A waiting client holds no thread."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from enum import Enum, auto
from typing import Any

from django.http import HttpResponse
from django.utils import translation

from vatra_service.api.problems import Problem
from vatra_service.common import clock

ARRIVED_AT = "vatra.arrived_at"
QUEUED_ALONE = "vatra.queued_alone"  # with no other request of its caller's ahead of it
CALLER = "vatra.caller"  # who a token turned out to belong to
ITS_CALLER = "caller"  # as a subject: an outage of the request is one of all its player's games


class Work(Enum):
    """What a view does, by which the front chooses its lane and its priority."""

    RACE = auto()
    MOVE = auto()  # shares a thread with the race, and so must wait for no lock
    READINESS = auto()
    LOCKING = auto()  # holds rows in a transaction of its own
    READ = auto()
    SLOW = auto()
    PAGE = auto()  # needs no database


def arrival(environ: Mapping[str, Any]) -> int:
    """When the request's body was in, before any wait for a thread."""
    stamp: int | None = environ.get(ARRIVED_AT)
    return stamp or clock.now_ms()


def kept_waiting_since(environ: Mapping[str, Any]) -> int:
    """Like `arrival`, but a wait behind the caller's own requests is not the server's doing."""
    return arrival(environ) if environ.get(QUEUED_ALONE, True) else clock.now_ms()


class Waiting(HttpResponse):
    """The front calls `on_end`, on a thread, once the client waits no more."""

    holds_a_file = True

    def __init__(self, content: bytes, content_type: str, on_end: Callable[[], object]) -> None:
        super().__init__(content, content_type)
        self.on_end = on_end


class Streamed(Waiting):
    """Server-Sent Events: the first chunk now, and the rest as they come."""

    def __init__(self, first: bytes, rest: Callable[[], AsyncGenerator[bytes]], on_end: Callable[[], object]) -> None:
        super().__init__(first, "text/event-stream", on_end)
        self["X-Accel-Buffering"] = "no"
        self.rest = rest


class Held(Waiting):
    """A long poll: answers with `fallback` unless `better` comes up with something."""

    def __init__(
        self, fallback: bytes, better: Callable[[], Awaitable[bytes | None]], on_end: Callable[[], object]
    ) -> None:
        super().__init__(fallback, "application/json", on_end)
        self._better = better

    async def wait(self) -> None:
        try:
            self.content = await self._better() or self.content
        except Problem as problem:
            with translation.override(self["Content-Language"]):  # the request's own thread has moved on
                answer = problem.response()  # copied, to keep the headers that middleware has put on this one
            self.status_code, self.content = answer.status_code, answer.content
            for name, value in answer.items():
                self[name] = value
