import asyncio
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from vatra_service.server.arrival import TRANSPORT
from vatra_service.server.availability import availability

STALLED_SECONDS = 10


class _HeadWithBody:
    """Stands in for a transport until an answer's head and first chunk have left in one write and not two."""

    def __init__(self, cycle: RequestResponseCycle) -> None:
        self._cycle, self._transport, self._head = cycle, cycle.transport, b""

    def write(self, data: bytes) -> None:
        if self._head:
            self._cycle.transport = self._transport
            self._transport.write(self._head + data)
        self._head = data

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)


class Connection(HttpToolsProtocol):
    """Drops a client that has stalled in the middle of a request, or has stopped reading.

    Uvicorn's protocol class is private. Nothing public reaches the transport, which `arrival` needs too, and
    which a whole answer is written to once rather than twice (6 writes a pass, not 7).
    """

    _unfinished: asyncio.TimerHandle | None = None
    _unread: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        availability.connections_made += 1
        self._unfinished = self._drop_later()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.scope["state"][TRANSPORT] = self.transport
        self._unfinished = self._unfinished or self._drop_later()

    def on_headers_complete(self) -> None:
        super().on_headers_complete()
        if self.cycle and self.scope["method"] != "HEAD" and not self.expect_100_continue:
            self.cycle.transport = cast(asyncio.Transport, _HeadWithBody(self.cycle))

    def on_message_complete(self) -> None:
        super().on_message_complete()
        if self._unfinished:
            self._unfinished.cancel()
            self._unfinished = None

    def pause_writing(self) -> None:
        super().pause_writing()
        self._unread = self._drop_later()

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._unread:
            self._unread.cancel()

    def _drop_later(self) -> asyncio.TimerHandle:
        return self.loop.call_later(STALLED_SECONDS, self.transport.abort)  # `close` would wait for it to read the rest
