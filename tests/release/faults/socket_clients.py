"""A racer who follows and slams on one WebSocket, and opens it again whenever it breaks."""

import asyncio
from contextlib import suppress
from itertools import count

import msgspec
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from tests.release.faults.clients import OVER
from tests.release.faults.wire import NO_ANSWER, Answer

_RETRY_SECONDS = 0.1


class SocketConnection:
    """Stands in for an HTTP connection, for moves."""

    def __init__(self, port, game, token):
        self._url, self._game, self._token = f"ws://127.0.0.1:{port}/api/v1/socket", game, token
        self._ids, self._after = count(), 0
        self._socket = self._awaited = None
        self._updates, self._replies = asyncio.Queue(), asyncio.Queue()

    async def keep_open(self):
        while True:
            with suppress(*NO_ANSWER, WebSocketException):
                async with connect(self._url, proxy=None, close_timeout=0) as socket:
                    await self._listen(socket)
            self._socket = None
            self._replies.put_nowait(None)
            await asyncio.sleep(_RETRY_SECONDS)

    async def updates(self):
        while True:
            yield (update := await self._updates.get())
            if update["game"]["phase"] in OVER and not update["more"]:
                return

    async def send(self, method, path, token, body, header):
        if not self._socket:
            raise ConnectionError
        self._replies = asyncio.Queue()
        request = {"move": path.rpartition("/")[2], "body": body, "key": header.removeprefix("Idempotency-Key: ")}
        with suppress(WebSocketException):  # which `answer` then hears of
            self._awaited = await self._ask(self._socket, op="move", game=self._game.id, **request)

    async def answer(self):
        while reply := await self._replies.get():
            if reply["id"] == self._awaited:
                return Answer(reply["status"], {"idempotent-replayed"} if "replayed" in reply else set(), reply)
        raise ConnectionError

    def close(self):
        """A repeat goes on the same socket, for as long as that is open."""

    async def _listen(self, socket):
        hello = await self._ask(socket, op="hello", token=self._token)
        follow = await self._ask(socket, op="follow", game=self._game.id, after=self._after)
        self._socket = socket
        async for frame in socket:
            message = msgspec.json.decode(frame)
            if update := message.get("update"):
                self._after = update["events"][-1]["seq"] if update["events"] else self._after
                self._updates.put_nowait(update)
            elif message["id"] not in (hello, follow):
                self._replies.put_nowait(message)
            elif message["status"] != 200:
                return

    async def _ask(self, socket, **request):
        await socket.send(msgspec.json.encode({"id": (request_id := next(self._ids))} | request), text=True)
        return request_id
