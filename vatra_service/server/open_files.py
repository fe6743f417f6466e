"""Each client takes a file descriptor. Out of those, a process can answer nobody and reach no database."""

import resource
from contextlib import suppress
from functools import cache

from vatra_service.server.availability import availability

_FOR_THE_PROCESS_ITSELF = 64
_ENOUGH = (1_048_576, 10_240)  # macOS reports no hard limit, and takes no more than the second


@cache
def raise_the_limit() -> int:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _ENOUGH if hard == resource.RLIM_INFINITY else (hard,):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
            return max(soft, wanted)
    return soft


def has_room_for_a_stream() -> bool:
    """A quarter is left for the moves of those who have one."""
    return availability.connections_open <= (raise_the_limit() - _FOR_THE_PROCESS_ITSELF) * 3 // 4
