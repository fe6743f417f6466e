"""A WebSocket's transport. Its handshake is an ordinary request, whose view says what to run on the socket."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from io import BytesIO

from django.http import HttpResponse

from vatra_service.api.handoff import ARRIVED_AT, Waiting, Work
from vatra_service.server import arrival, protocol, routing
from vatra_service.server.bridge import Bridge
from vatra_service.server.protocol import Receive, Scope, Send

IS_A_HANDSHAKE = "vatra.handshake"
_CLOSED_MEANWHILE = (OSError, RuntimeError)  # by the client, and by us


class WebSocketConnection:
    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._scope, self._receive, self._send = scope, receive, send
        self.is_open = True

    async def frames(self) -> AsyncIterator[str | bytes]:
        while (message := await self._receive())["type"] == "websocket.receive":
            yield message["bytes"] if message.get("text") is None else message["text"]
        self.is_open = False

    def arrival(self, work: Work) -> int:
        """When the frame that has just been read came in."""
        return arrival.arrived_at(self._scope, work)

    async def send(self, json: bytes) -> None:
        try:
            if self.is_open:
                await self._send({"type": "websocket.send", "text": json.decode()})
        except _CLOSED_MEANWHILE:
            pass

    async def close(self, code: int, reason: str) -> None:
        if self.is_open:
            with suppress(*_CLOSED_MEANWHILE):
                await self._send({"type": "websocket.close", "code": code, "reason": reason})
        self.is_open = False


class Upgraded(Waiting):
    """A view's yes to a handshake."""

    status_code = 101

    def __init__(self, run: Callable[[WebSocketConnection], Awaitable[None]]) -> None:
        super().__init__(b"", "application/json", on_end=lambda: None)
        self.run = run


async def serve(bridge: Bridge, scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    route = routing.route_of("GET", scope["path"])
    environ = protocol.wsgi_environ(scope) | {IS_A_HANDSHAKE: True, "wsgi.input": BytesIO()}
    environ[ARRIVED_AT] = arrival.arrived_at(scope, route.work)
    known = scope["path"] in protocol.SOCKET_PATHS
    response = await bridge.answer(environ, route) if known else HttpResponse(status=404)
    if not isinstance(response, Upgraded):
        start, body = protocol.response_start(response), protocol.response_body(response.getvalue())
        for message in (start, body):
            await send({**message, "type": f"websocket.{message['type']}"})
        return
    await send({"type": "websocket.accept", "headers": [(b"X-Request-ID", response["X-Request-ID"].encode())]})
    session = response.run(WebSocketConnection(scope, receive, send))
    del response, environ  # the socket may stay open for hours
    await session
