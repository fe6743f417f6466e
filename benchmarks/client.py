"""A bare HTTP client: it shares the machine, and a general one would use more CPU than the server does."""

import asyncio
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

Json = dict[str, Any]


class Answer(NamedTuple):
    status: int
    body: bytes

    @property
    def json(self) -> Json:
        if self.status >= 300:
            raise RuntimeError(f"{self.status}: {self.body.decode()}")
        return dict(msgspec.json.decode(self.body))


class Stream(asyncio.Protocol):
    def __init__(self, hear: Callable[[bytes], object]) -> None:
        self.hear = hear
        self.opened = asyncio.Event()
        self._unfinished = b""

    def data_received(self, data: bytes) -> None:
        *frames, self._unfinished = (self._unfinished + data).split(b"\n\n")
        for frame in frames:
            if b"data: " in frame:
                self.opened.set()
                self.hear(frame.partition(b"data: ")[2])


class Client:
    def __init__(self, port: int) -> None:
        self._port = port
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def send(self, method: str, path: str, token: str = "", body: Json | None = None) -> Answer:
        while self._idle and self._idle[-1][0].at_eof():
            self._idle.pop()[1].close()
        reader, writer = self._idle.pop() if self._idle else await asyncio.open_connection("127.0.0.1", self._port)
        writer.write(_request(method, path, token, b"" if body is None else msgspec.json.encode(body)))
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        content = await reader.readexactly(int(head.partition(b"content-length: ")[2].partition(b"\r")[0] or 0))
        self._idle.append((reader, writer))
        return Answer(int(head[9:12]), content)

    async def get(self, path: str, token: str = "") -> Json:
        return (await self.send("GET", path, token)).json

    async def post(self, path: str, token: str = "", body: Json | None = None) -> Json:
        return (await self.send("POST", path, token, body)).json

    async def guests(self, count: int) -> list[str]:
        return [(await self.post("/guests", body={"display_name": "Bench"}))["token"] for _ in range(count)]

    async def follow(self, game: str, token: str = "", hear: Callable[[bytes], object] = len) -> asyncio.Transport:
        loop = asyncio.get_running_loop()
        transport, stream = await loop.create_connection(lambda: Stream(hear), "127.0.0.1", self._port)
        transport.write(_request("GET", f"{game}/stream", token, b""))
        await asyncio.wait_for(stream.opened.wait(), 30)
        return transport


def _request(method: str, path: str, token: str, body: bytes) -> bytes:
    authorization = f"Authorization: Bearer {token}\r\n" if token else ""
    head = f"{method} /api/v1{path} HTTP/1.1\r\nHost: localhost\r\n{authorization}Content-Length: {len(body)}\r\n\r\n"
    return head.encode() + body
