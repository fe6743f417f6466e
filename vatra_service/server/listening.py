"""How quickly a web process takes the connections that wait for it in the kernel."""

import socket

BACKLOG = 2048  # how many connections may wait
ACCEPTS_A_TURN = 12  # of the event loop


def with_copies(listeners: list[socket.socket]) -> list[socket.socket]:
    """uvloop accepts only one connection a turn from each listening socket, and a busy loop's turns are long.

    Without copies of the socket, a slam on a new connection could wait for many seconds behind a crowd.
    """
    return [*listeners, *(each.dup() for each in listeners for _ in range(ACCEPTS_A_TURN - 1))]
