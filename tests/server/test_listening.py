import asyncio
import socket

import uvloop

from vatra_service.server import availability, listening


def test_a_heartbeat_waits_until_a_full_backlog_has_been_accepted(monkeypatch):
    monkeypatch.setattr(availability, "_SETTLE_SECONDS", 0)  # which is a single turn on a busy loop
    process = availability.Availability()

    class Counted(asyncio.Protocol):
        def connection_made(self, transport):
            process.connections_made += 1
            transport.close()

    async def accepted_by_the_heartbeat():
        listener, loop = socket.create_server(("127.0.0.1", 0)), asyncio.get_running_loop()
        address = listener.getsockname()
        servers = [
            await loop.create_server(Counted, sock=each, backlog=listening.BACKLOG)
            for each in listening.with_copies([listener])
        ]
        for _ in range(listening.BACKLOG):
            socket.create_connection(address, timeout=5).close()
        await process.read_what_has_arrived()
        for server in servers:
            server.close()
        return process.connections_made

    assert uvloop.run(accepted_by_the_heartbeat()) == listening.BACKLOG
