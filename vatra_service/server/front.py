import asyncio
from collections.abc import Coroutine, Sequence
from contextlib import aclosing
from typing import cast

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.http import StreamingHttpResponse

from vatra_service.api import observing
from vatra_service.api.handoff import ARRIVED_AT, Held, Streamed, Waiting
from vatra_service.api.parsing import MAX_BODY_BYTES
from vatra_service.server import arrival, lifespan, protocol, routing, sockets
from vatra_service.server.admission import Admission, Answer, Environ
from vatra_service.server.availability import availability
from vatra_service.server.lanes import Lane
from vatra_service.server.protocol import Receive, Scope, Send, response_body, response_start

MAX_FORM_BYTES = 256 * 1024
MAX_IMPORT_BYTES = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
_ROOMIER = {"/admin/players/player/import/": MAX_IMPORT_BYTES}


class Front:
    """Reads requests, runs Django's views in a lane, and keeps waiting clients off the threads."""

    def __init__(self, django: WSGIHandler, companions: Sequence[lifespan.Companion]) -> None:
        self._django = django
        self._companions = companions
        self._waits: set[asyncio.Task[None]] = set()
        self._admission = Admission(self._call_django)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await lifespan.live(self._companions, self._hang_up, receive, send)
        elif scope["type"] == "http":
            await self._serve(scope, receive, send)
        else:
            await sockets.serve(self._admission, scope, receive, send)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        environ = protocol.wsgi_environ(scope)
        limit = MAX_BODY_BYTES if scope["path"].startswith("/api/") else _ROOMIER.get(scope["path"], MAX_FORM_BYTES)
        placement = routing.place(scope["method"], scope["path"])
        try:
            fitted = await protocol.read_body(environ, receive, limit)
        except protocol.Disconnected:
            return
        finally:
            environ[ARRIVED_AT] = arrival.date(scope, placement)
        observing.request_id(environ)
        response = await self._admission.answer(environ, placement)
        if not fitted:
            response["Connection"] = "close"  # rather than read the rest
        try:
            await self._answer(response, placement.lane, scope, receive, send)
        finally:
            if isinstance(response, Waiting):
                routing.endings.run_later(response.on_end)

    async def _answer(self, response: Answer, lane: Lane, scope: Scope, receive: Receive, send: Send) -> None:
        if isinstance(response, StreamingHttpResponse):
            await send(response_start(response))
            await self._while_connected(_forward(response, lane, send), receive)
        elif isinstance(response, Streamed) and scope["method"] == "GET":
            await send(response_start(response))
            await self._while_connected(_stream(response, send), receive)
            await send(response_body(b""))
        else:
            if isinstance(response, Held):
                await self._while_connected(response.wait(), receive)
            await protocol.send_whole(response, send)

    def _call_django(self, environ: Environ, placement: routing.Placement) -> Answer:
        if placement.lane not in (routing.slow, routing.pages):
            # Without the signals around a request, which only tend connections and caches: lanes do the first.
            return cast(Answer, self._django.get_response(self._django.request_class(environ)))
        response = self._django(environ, lambda *_: None)  # type: ignore[arg-type]
        if not response.streaming:
            response.close()
        return cast(Answer, response)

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


async def _forward(response: StreamingHttpResponse, lane: Lane, send: Send) -> None:
    # A hop for each chunk, so that a slow download holds no thread. One cut short is left visibly unfinished.
    chunks = iter(response)
    try:
        while (chunk := await lane.run(next, chunks, None)) is not None:
            await send(response_body(chunk, more=True))
        await send(response_body(b""))
    finally:
        lane.run_later(response.close)
