"""The ASGI application that Uvicorn runs."""

import asyncio
from collections.abc import Coroutine, Iterator, Sequence
from contextlib import aclosing

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.http import StreamingHttpResponse

from vatra_service.api.handoff import ARRIVED_AT, Awaited, LongPoll, Streamed, Waiting, Work
from vatra_service.api.parsing import MAX_BODY_BYTES
from vatra_service.common.queues import Busy, Overdue
from vatra_service.server import arrival, connections, lifespan, pools, protocol, routing, sockets
from vatra_service.server.availability import availability
from vatra_service.server.bridge import AnyResponse, Bridge
from vatra_service.server.protocol import Receive, Scope, Send, response_body, response_start

MAX_FORM_BYTES = 256 * 1024
MAX_IMPORT_BYTES = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
_ROOMIER = {"/admin/players/player/import/": MAX_IMPORT_BYTES}
_WAITS_FOR_A_CHUNK = 20


class Front:
    """Reads requests, has Django answer them, and does the waiting for streams and long polls."""

    def __init__(self, django: WSGIHandler, services: Sequence[lifespan.Service]) -> None:
        self._bridge = Bridge(django)
        self._services = services
        self._waits: set[asyncio.Task[None]] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await lifespan.run(self._services, self._hang_up, receive, send)
        elif scope["type"] == "http":
            await self._serve(scope, receive, send)
        else:
            await sockets.serve(self._bridge, scope, receive, send)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        environ = protocol.wsgi_environ(scope)
        limit = MAX_BODY_BYTES if scope["path"].startswith("/api/") else _ROOMIER.get(scope["path"], MAX_FORM_BYTES)
        route = routing.route_of(scope["method"], scope["path"])
        try:
            fitted = await protocol.read_body(environ, receive, limit)
        except protocol.Disconnected:
            return
        finally:
            environ[ARRIVED_AT] = arrival.arrived_at(scope, route.work)
        response = await self._bridge.answer(environ, route)
        if not fitted:
            response["Connection"] = "close"  # rather than read the rest
        try:
            await self._send(response, route.work, scope, receive, send)
        finally:
            if isinstance(response, Waiting):
                response.on_end()

    async def _send(self, response: AnyResponse, work: Work, scope: Scope, receive: Receive, send: Send) -> None:
        if isinstance(response, StreamingHttpResponse):
            if response.get("Content-Disposition", "").startswith("attachment"):
                connections.be_patient_with_a_download(scope)
            await send(response_start(response))
            await self._while_connected(_forward(response, work, send), receive)
        elif isinstance(response, Streamed) and scope["method"] == "GET":
            await send(response_start(response))
            await self._while_connected(_stream(response, send), receive)
            await send(response_body(b""))
        else:
            if isinstance(response, LongPoll):
                await self._while_connected(response.wait(), receive)
            if isinstance(response, Awaited) and not response.content:
                response.give_up()
            await protocol.send_whole(response, send)

    async def _while_connected(self, work: Coroutine[None, None, None], receive: Receive) -> None:
        """Runs `work` until it ends, the client goes away or the server stops."""
        if availability.stopping:
            work.close()
            return
        working, watching = asyncio.create_task(work), asyncio.create_task(_disconnection(receive))
        self._waits.add(working)
        try:
            await asyncio.wait([working, watching], return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._waits.discard(working)
            watching.cancel()
            working.cancel()
        if working.done() and not working.cancelled():
            working.result()

    def _hang_up(self) -> None:
        availability.stopping = True
        for wait in self._waits:
            wait.cancel()


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _stream(response: Streamed, send: Send) -> None:
    await send(response_body(response.content, more=True))
    response.content = b""  # the stream may stay open for hours
    async with aclosing(response.rest()) as chunks:
        async for chunk in chunks:
            await send(response_body(chunk, more=True))


async def _forward(response: StreamingHttpResponse, work: Work, send: Send) -> None:
    # Each chunk is a job of its own, so that a slow download holds no thread. After a failure the body is left unended,
    # which tells the client that it is incomplete.
    chunks = iter(response)
    try:
        while (chunk := await _next_chunk(chunks, work)) is not None:
            await send(response_body(chunk, more=True))
        await send(response_body(b""))
    finally:
        pools.pool_for(work).run_later(work, response.close)


async def _next_chunk(chunks: Iterator[bytes], work: Work) -> bytes | None:
    """Waits for a thread for longer than a request does, as a download that is refused halfway must start again."""
    for _ in range(_WAITS_FOR_A_CHUNK - 1):
        try:
            return await pools.run(work, next, chunks, None)
        except Overdue:  # it has started, so a repeat would skip a chunk
            raise
        except Busy:
            pass
    return await pools.run(work, next, chunks, None)
