"""Translates between ASGI and Django's WSGI handler."""

import sys
from collections.abc import Awaitable, Callable, MutableMapping
from io import BytesIO
from typing import Any

from django.http import HttpResponse
from django.http.response import HttpResponseBase

Scope = MutableMapping[str, Any]
Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

SOCKET_PATHS = ("/api/v1/socket", "/api/v1/socket/")


class Disconnected(Exception):
    pass


def wsgi_environ(scope: Scope) -> dict[str, Any]:
    host, port = scope.get("server") or ("localhost", 80)
    environ = {
        "REQUEST_METHOD": scope.get("method", "GET"),
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "REMOTE_ADDR": (scope.get("client") or [""])[0],
        "wsgi.url_scheme": scope["scheme"].replace("ws", "http"),
        "wsgi.errors": sys.stderr,
    }
    for raw_name, raw_value in scope["headers"]:
        name, value = raw_name.decode("latin-1"), raw_value.decode("latin-1")
        if "_" in name:
            continue  # it could pose as the same header spelled with a hyphen
        key = name.upper().replace("-", "_")
        key = key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"
        environ[key] = f"{environ[key]}{'; ' if name == 'cookie' else ','}{value}" if key in environ else value
    return environ


async def read_body(environ: dict[str, Any], receive: Receive, limit: int) -> bool:
    """Puts the body in `environ`, and says whether it fitted. Past the limit only its length is passed on."""
    body = b""
    length = declared = int(environ.get("CONTENT_LENGTH", "").lstrip("0") or 0)  # `int` refuses thousands of zeros
    more = bool(length) or "HTTP_TRANSFER_ENCODING" in environ
    while more and length <= limit:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise Disconnected
        body += message.get("body", b"")
        length, more = len(body), message.get("more_body", False)
    if length < declared:
        raise Disconnected
    environ["CONTENT_LENGTH"] = str(length)
    environ["wsgi.input"] = BytesIO(body if length <= limit else b"")
    return length <= limit


def response_start(response: HttpResponseBase) -> Message:
    headers = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in response.headers.items()]
    headers += [(b"Set-Cookie", cookie.OutputString().encode("latin-1")) for cookie in response.cookies.values()]
    return {"type": "http.response.start", "status": response.status_code, "headers": headers}


def response_body(chunk: bytes, more: bool = False) -> Message:
    return {"type": "http.response.body", "body": chunk, "more_body": more}


async def send_whole(response: HttpResponse, send: Send) -> None:
    content = response.content
    if response.status_code not in (204, 304):
        response.setdefault("Content-Length", str(len(content)))
    await send(response_start(response))
    await send(response_body(content))
