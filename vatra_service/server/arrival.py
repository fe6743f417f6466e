"""Asks the kernel when a request came in, which a busy process notices late."""

import socket
import struct
import sys
import time

from vatra_service.server.protocol import Scope

TRANSPORT = "vatra.transport"
KERNEL_TELLS = sys.platform == "linux"
_MOST_UNREAD_MS = 3000
_TCP_INFO = struct.Struct("52x I")  # Linux's `tcp_info`, as far as `tcpi_last_data_recv`
_KERNEL_TICKS = 6  # CLOCK_MONOTONIC_COARSE


def has_hung_up(scope: Scope) -> bool:
    transport = scope.get("state", {}).get(TRANSPORT)
    return transport is not None and bool(transport.is_closing())


def unread_ms(scope: Scope) -> int:
    """For how long the request's last byte has surely been on this machine. Only Linux tells."""
    transport = scope.get("state", {}).get(TRANSPORT)
    if not KERNEL_TELLS or transport is None or transport.is_closing():
        return 0
    # Borrowed, because the transport's own socket makes a copy, and lets other threads run meanwhile.
    borrowed = socket.socket(fileno=transport.get_extra_info("socket").fileno())
    try:
        (ms,) = _TCP_INFO.unpack(borrowed.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _TCP_INFO.size))
    except OSError:  # not every Linux has it
        return 0
    finally:
        borrowed.detach()
    one_tick = round(time.clock_getres(_KERNEL_TICKS) * 1000)  # by which the kernel's count may be too high
    return int(min(max(ms - one_tick, 0), _MOST_UNREAD_MS))
