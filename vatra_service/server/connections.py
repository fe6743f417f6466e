import asyncio
from typing import Any, cast

import httptools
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
    """Drops a client that has stalled in the middle of a request, or has stopped reading. Declines upgrades.

    Uvicorn's protocol class is private. Nothing public reaches the transport, which `arrival` needs too, and
    which a whole answer is written to once rather than twice (6 writes a pass, not 7).
    """

    _unfinished: asyncio.TimerHandle | None = None
    _unread: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        availability.connections_made += 1
        availability.connections_open += 1
        self._unfinished = self._drop_later()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        availability.connections_open -= 1

    def data_received(self, data: bytes) -> None:
        """Java and curl offer HTTP/2 with a POST, and the parser then leaves its body out. So it is read again."""
        self._unset_keepalive_if_required()
        while True:
            try:
                self.parser.feed_data(data)
                return
            except httptools.HttpParserUpgrade as offer:
                if self.parser.get_method() == b"CONNECT":
                    break
                data = self._head_without_upgrade() + data[offer.args[0] :]
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # as uvicorn does
            except httptools.HttpParserError:
                break
        self.send_400_response("Invalid HTTP request received.")

    def _head_without_upgrade(self) -> bytes:
        request = b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, self.parser.get_http_version().encode())
        headers = (b"%b: %b" % header for header in self.headers if header[0] != b"upgrade")
        return b"\r\n".join([request, *headers, b"", b""])

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.scope["state"][TRANSPORT] = self.transport
        self._unfinished = self._unfinished or self._drop_later()

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade():
            return
        super().on_headers_complete()
        if self.cycle and self.scope["method"] != "HEAD" and not self.expect_100_continue:
            self.cycle.transport = cast(asyncio.Transport, _HeadWithBody(self.cycle))

    def on_message_complete(self) -> None:
        if self.parser.should_upgrade():
            return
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
