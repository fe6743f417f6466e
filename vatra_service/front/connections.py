import asyncio
import socket
import struct
import sys
import time

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from vatra_service.front.protocol import Scope

STALLED_SECONDS = 10

_TRANSPORT = "vatra.transport"
_MOST_UNREAD_MS = 3000
_TCP_INFO = struct.Struct("52x I")  # Linux's `tcp_info`, as far as `tcpi_last_data_recv`
_KERNEL_TICKS = 6  # CLOCK_MONOTONIC_COARSE


class Connection(HttpToolsProtocol):
    """Drops a client that has stalled in the middle of a request, or has stopped reading."""

    _unfinished: asyncio.TimerHandle | None = None
    _unread: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._unfinished = self._drop_later()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.scope["state"][_TRANSPORT] = self.transport
        self._unfinished = self._unfinished or self._drop_later()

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


def unread_ms(scope: Scope) -> int:
    """For how long the request's last byte has surely been on this machine. Only Linux tells."""
    transport = scope.get("state", {}).get(_TRANSPORT)
    if sys.platform != "linux" or transport is None or transport.is_closing():
        return 0
    # Borrowed, because the transport's own socket makes a copy, and lets other threads run meanwhile.
    borrowed = socket.socket(fileno=transport.get_extra_info("socket").fileno())
    try:
        (ms,) = _TCP_INFO.unpack(borrowed.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _TCP_INFO.size))
    finally:
        borrowed.detach()
    one_tick = round(time.clock_getres(_KERNEL_TICKS) * 1000)  # by which the kernel's count may be too high
    return int(min(max(ms - one_tick, 0), _MOST_UNREAD_MS))
