"""A bare HTTP client: it shares the machine, and a general one would use more CPU than the server does."""

import asyncio
import secrets
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec
from websockets.asyncio.client import connect

Json = dict[str, Any]

PATIENCE_SECONDS = 60  # a benchmark fails rather than wait longer than this for anything
TRY_AGAIN = (429, 503)


class Answer(NamedTuple):
    status: int
    body: bytes
    retry_after: int

    @property
    def json(self) -> Json:
        if self.status >= 300:
            raise RuntimeError(f"{self.status}: {self.body.decode()}")
        return dict(msgspec.json.decode(self.body))


class Stream(asyncio.Protocol):
    def __init__(self, hear: Callable[[bytes], object]) -> None:
        self.hear = hear
        self.settled = asyncio.Event()  # by the first update, or by a refusal
        self.head = self._unfinished = b""

    def data_received(self, data: bytes) -> None:
        if not self.head:
            self.head = data.lower()
            if _status(self.head) != 200:
                self.settled.set()
        *frames, self._unfinished = (self._unfinished + data).split(b"\n\n")
        for frame in frames:
            if b"data: " in frame:
                self.settled.set()
                self.hear(frame.partition(b"data: ")[2])


class Client:
    """`send` asks once. The other requests are repeated while the server says to try again."""

    def __init__(self, port: int) -> None:
        self._port, self.socket_url = port, f"ws://127.0.0.1:{port}/api/v1/socket"
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def send(self, method: str, path: str, token: str = "", body: Json | None = None, key: str = "") -> Answer:
        content = b"" if body is None else msgspec.json.encode(body)
        return await self._exchange(_request(method, path, token, content, key))

    async def page(self, path: str) -> Answer:
        return await self._exchange(f"GET {path} HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\n\r\n".encode())

    async def _exchange(self, request: bytes) -> Answer:
        while self._idle and self._idle[-1][0].at_eof():
            self._idle.pop()[1].close()
        reader, writer = self._idle.pop() if self._idle else await asyncio.open_connection("127.0.0.1", self._port)
        writer.write(request)
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        content = await reader.readexactly(_number(head, b"content-length"))
        self._idle.append((reader, writer))
        return Answer(_status(head), content, _number(head, b"retry-after"))

    async def insist(self, method: str, path: str, token: str = "", body: Json | None = None) -> Answer:
        key = fresh_key() if method == "POST" else ""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (answer := await self.send(method, path, token, body, key)).status in TRY_AGAIN:
                await asyncio.sleep(answer.retry_after or 1)
        return answer

    async def get(self, path: str, token: str = "") -> Json:
        return (await self.insist("GET", path, token)).json

    async def post(self, path: str, token: str = "", body: Json | None = None) -> Json:
        return (await self.insist("POST", path, token, body)).json

    async def guests(self, count: int) -> list[str]:
        return [(await self.post("/guests", body={"display_name": "Bench"}))["token"] for _ in range(count)]

    async def follow(
        self,
        game: str,
        token: str = "",
        hear: Callable[[bytes], object] = len,
        query: str = "",
        refused: Callable[[int], object] = int,
    ) -> asyncio.Transport:
        loop = asyncio.get_running_loop()
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                transport, stream = await loop.create_connection(lambda: Stream(hear), "127.0.0.1", self._port)
                transport.write(_request("GET", f"{game}/stream{query}", token))
                await stream.settled.wait()
                if _status(stream.head) == 200:
                    return transport
                transport.close()
                assert _status(stream.head) in TRY_AGAIN, stream.head
                refused(_status(stream.head))
                await asyncio.sleep(_number(stream.head, b"retry-after") or 1)

    async def follow_by_socket(self, game: str, token: str) -> asyncio.Transport:
        socket = await connect(self.socket_url, proxy=None, ping_interval=None)
        for request in ({"op": "hello", "token": token}, {"op": "follow", "game": game.removeprefix("/games/")}):
            await socket.send(msgspec.json.encode({"id": 1} | request), text=True)
            assert msgspec.json.decode(await socket.recv())["status"] == 200
        await socket.recv()  # the first update
        return socket.transport


def fresh_key() -> str:
    return secrets.token_hex(16)


def _request(method: str, path: str, token: str, body: bytes = b"", key: str = "") -> bytes:
    head = f"{method} /api/v1{path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n"
    if token:
        head += f"Authorization: Bearer {token}\r\n"
    if key:
        head += f"Idempotency-Key: {key}\r\n"
    return f"{head}\r\n".encode() + body


def _status(head: bytes) -> int:
    return int(head[9:12])


def _number(head: bytes, header: bytes) -> int:
    return int(head.partition(b"\n%b: " % header)[2].partition(b"\r")[0] or 0)
