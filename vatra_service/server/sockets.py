"""A WebSocket's transport. Its handshake is an ordinary request, whose view says who talks on it."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from io import BytesIO

from django.http import HttpResponse

from vatra_service.api.handoff import ARRIVED_AT, QUEUED_ALONE, Waiting
from vatra_service.common import clock
from vatra_service.server import arrival, protocol, routing
from vatra_service.server.admission import Admission, Answer, Environ, Handler
from vatra_service.server.protocol import Message, Receive, Scope, Send
from vatra_service.server.routing import Placement

IS_A_HANDSHAKE = "vatra.handshake"
# What a request on the socket needs of its handshake. An idle socket should hold little.
_KEPT = (
    "REQUEST_METHOD",
    "PATH_INFO",
    "REMOTE_ADDR",
    "HTTP_X_FORWARDED_FOR",
    "HTTP_ACCEPT_LANGUAGE",
    "HTTP_X_REQUEST_ID",
)


class Line:
    """One client's open socket."""

    def __init__(self, admission: Admission, environ: Environ, scope: Scope, receive: Receive, send: Send) -> None:
        self._admission, self._scope, self._receive, self._send = admission, scope, receive, send
        self._environ = {name: environ[name] for name in _KEPT if name in environ}
        self.is_open = True

    async def frames(self) -> AsyncIterator[str | bytes]:
        while (message := await self._receive())["type"] == "websocket.receive":
            yield message["bytes"] if message.get("text") is None else message["text"]
        self.is_open = False

    def date(self, placement: Placement) -> int:
        """When the frame that has just been read came in."""
        return arrival.date(self._scope, placement)

    def ask(
        self, handler: Handler, placement: Placement, token: str | None, arrived_at: int | None
    ) -> Awaitable[Answer]:
        """Has a request wait for its lane like any other. Without `arrived_at`, none of its wait is the server's."""
        dated = {ARRIVED_AT: arrived_at} if arrived_at else {ARRIVED_AT: clock.now_ms(), QUEUED_ALONE: False}
        environ = self._environ | dated | {"wsgi.input": BytesIO()}
        if token is not None:
            environ["HTTP_AUTHORIZATION"] = f"Bearer {token}"
        return self._admission.answer(environ, placement, handler)

    async def send(self, json: bytes) -> None:
        await self._say({"type": "websocket.send", "text": json.decode()})

    async def close(self, code: int, reason: str) -> None:
        await self._say({"type": "websocket.close", "code": code, "reason": reason})
        self.is_open = False

    async def _say(self, message: Message) -> None:
        if self.is_open:
            with suppress(OSError, RuntimeError):  # it has been closed meanwhile, from either end
                await self._send(message)


class Upgraded(Waiting):
    """A view's yes to a handshake."""

    status_code = 101

    def __init__(self, talk: Callable[[Line], Awaitable[None]]) -> None:
        super().__init__(b"", "application/json", on_end=lambda: None)
        self.talk = talk


async def serve(admission: Admission, scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    placement = routing.place("GET", scope["path"])
    environ = protocol.wsgi_environ(scope) | {IS_A_HANDSHAKE: True, "wsgi.input": BytesIO()}
    environ[ARRIVED_AT] = arrival.date(scope, placement)
    response = (
        await admission.answer(environ, placement)
        if scope["path"] in protocol.SOCKET_PATHS
        else HttpResponse(status=404)
    )
    if not isinstance(response, Upgraded):
        start, body = protocol.response_start(response), protocol.response_body(response.getvalue())
        for message in (start, body):
            await send({**message, "type": f"websocket.{message['type']}"})
        return
    await send({"type": "websocket.accept", "headers": [(b"X-Request-ID", response["X-Request-ID"].encode())]})
    talking = response.talk(Line(admission, environ, scope, receive, send))
    del response, environ
    await talking
