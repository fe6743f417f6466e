"""How a synchronous view leaves the waiting to the asynchronous front, so that a client holds no thread."""

from collections.abc import AsyncGenerator, Awaitable, Callable

from django.http import HttpRequest, HttpResponse
from rest_framework.request import Request

from vatra_service.api.problems import Problem
from vatra_service.common import clock

ARRIVED_AT = "vatra.arrived_at"


def arrival(request: HttpRequest | Request) -> int:
    """When the request's body was in, before any wait for a thread."""
    stamp: int | None = request.META.get(ARRIVED_AT)
    return stamp or clock.now_ms()


class Waiting(HttpResponse):
    """The front calls `on_end`, on a thread, once the client waits no more."""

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
            replace_answer(self, problem.response())


def replace_answer(answer: HttpResponse, new: HttpResponse) -> None:
    """Keeps the headers that middleware has already put on `answer`."""
    answer.status_code, answer.content = new.status_code, new.content
    for name, value in new.items():
        answer[name] = value
