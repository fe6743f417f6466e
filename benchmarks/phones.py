"""A tournament's pages without a browser: the requests that they make, at the pace of the people who hold them.

Scripts and styles are left out, as a browser keeps them after its first visit.
"""

import asyncio
import random
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus

from benchmarks.client import TRY_AGAIN, Answer, Client, Json, fresh_key
from tests.support.moves import sensible_move

# The pages' own timing.
_SOCKETS_HEAD_START_SECONDS = 6
_OUTCOME_STAYS_SECONDS = 15
_STANDINGS_SPREAD_SECONDS_AN_ENTRANT = 0.01
# The players', from the quickest to the slowest.
_SECONDS = {"agree": (3, 20), "slam": (0.3, 0.9), "fire": (0.5, 1.5)}
_SECONDS_A_MOVE = (1, 3)
_OVER = ("finished", "aborted")


class Network(Client):
    """Counts what the phones are sent, as `Client` repeats a refused request in silence."""

    def __init__(self, port: int) -> None:
        super().__init__(port)
        self.refusals: Counter[str] = Counter()
        self.sent: Counter[str] = Counter()  # bytes, by the first part of the path

    async def send(self, method: str, path: str, token: str = "", body: Json | None = None, key: str = "") -> Answer:
        answer = await super().send(method, path, token, body, key)
        self.note(path, answer.status, len(answer.body))
        return answer

    def note(self, path: str, status: int, size: int = 0) -> None:
        parts = path.partition("?")[0].split("/")[1:]
        self.sent[parts[0]] += size
        if status in TRY_AGAIN:
            self.refusals[f"{status} at /{'/'.join(part for part in parts if len(part) < 36)}"] += 1

    async def open_page(self, path: str) -> None:
        while (answer := await self.page(path)).status in TRY_AGAIN:
            self.note("/pages", answer.status)
            await asyncio.sleep(answer.retry_after or 1)
        self.note("/pages", answer.status, len(answer.body))

    async def listen(self, path: str, token: str, query: str, hear: Callable[[Json], object]) -> asyncio.Transport:
        def heard(data: bytes) -> None:
            self.note(path, 200, len(data))
            hear(msgspec.json.decode(data))

        return await self.follow(path, token, heard, query, refused=lambda status: self.note(f"{path}/stream", status))


class TournamentPage:
    """The page of a player, or with `whole` that of the big screen or the organiser."""

    def __init__(self, network: Network, tournament: Json, token: str = "", whole: bool = False) -> None:
        self.network, self.token, self._whole = network, token, whole
        self.path, self.code = f"/tournaments/{tournament['id']}", tournament["code"]
        self.view: Json = {}
        self._query = f"?code={self.code}" + ("" if whole else "&view=small")
        self._changed = asyncio.Event()
        self._stream: asyncio.Transport | None = None
        self._stage: object = None
        self._tenths_over = 0  # of the round's tables
        self._reads: list[asyncio.Task[None]] = []

    async def open(self) -> None:
        await self.network.open_page(self.path)
        await self.network.get("/server", self.token)
        if self.token:
            await self.network.get("/me", self.token)
        await self.follow()

    async def follow(self, with_standings: bool = True) -> None:
        self.close()
        self._stage = None
        hear = self._hear_and_read_on if with_standings else self._hear
        self._stream = await self.network.listen(self.path, self.token, self._query, hear)

    async def until(self, holds: Callable[[Json], object]) -> Json:
        while not holds(self.view):
            self._changed.clear()
            await self._changed.wait()
        return self.view

    def close(self) -> None:
        self._stage = None
        if self._stream:
            self._stream.close()

    async def settle(self) -> None:
        await asyncio.gather(*self._reads)

    def _hear(self, view: Json) -> None:
        self.view = view
        self._changed.set()

    def _hear_and_read_on(self, view: Json) -> None:
        self._hear(view)
        counts = view["counts"]
        tenths = 10 * (counts["tables"] - counts["tables_in_play"]) // max(counts["tables"], 1)
        if view["organising"] and tenths != self._tenths_over:
            self._tenths_over = tenths
            self._reads.append(asyncio.create_task(self._read_the_records()))
        if (played := rounds_played(view)) and played != self._stage:
            self._stage = played
            self._reads.append(asyncio.create_task(self._read_standings(played)))

    async def _read_standings(self, stage: object) -> None:
        crowd = 0 if self._whole else self.view["counts"]["entrants"]
        await asyncio.sleep(random.uniform(0, crowd * _STANDINGS_SPREAD_SECONDS_AN_ENTRANT))
        path = f"{self.path}/standings{self._query}&limit=100"
        while path and stage == self._stage:
            path = ((await self.network.get(path, self.token))["next"] or "").partition("/api/v1")[2]

    async def _read_the_records(self) -> None:
        for records in ("games", "punishments"):
            await self.network.get(f"{self.path}/{records}?limit=5", self.token)


def rounds_played(view: Json) -> int:
    return int(view["round"] - bool(view["counts"]["tables_in_play"]))


class Phone(TournamentPage):
    def __init__(self, network: Network, tournament: Json) -> None:
        super().__init__(network, tournament)
        self.saw_numbers_at: list[float] = []  # in each round
        self.saw_tables_at: list[float] = []

    async def enter(self, name: str) -> None:
        await self.open()
        self.token = (await self.network.post("/guests", body={"display_name": name, "code": self.code}))["token"]

        async def join() -> None:
            await self.network.post("/tournaments/join?view=small", self.token, {"code": self.code})
            await self.network.post(f"{self.path}/agree?view=small", self.token, {"revision": 1})

        await asyncio.gather(self.follow(), join())

    async def play(self, rounds: int) -> None:
        for number in range(1, rounds + 1):
            view = await self.until(lambda view, number=number: view["round"] == number)  # type: ignore[misc]
            self.close()
            await self.network.open_page(f"/games/{view['you']['game']}")
            self.saw_numbers_at.append(time.perf_counter())
            async with _GamePage(self.network, self.token, view["you"]["game"]).opened() as game:
                self.saw_tables_at.append(time.perf_counter())
                await game.play()
                await self.follow(with_standings=False)
                with suppress(TimeoutError):
                    async with asyncio.timeout(_OUTCOME_STAYS_SECONDS):
                        await self.until(lambda view, number=number: view["round"] > number)  # type: ignore[misc]
                        continue
            self.close()
            await self.open()
        await self.until(lambda view: view["phase"] == "finished")
        await self.settle()


class _GamePage:
    def __init__(self, network: Network, token: str, game_id: str) -> None:
        self._network, self._token, self._id, self._path = network, token, game_id, f"/games/{game_id}"
        self._game: Json = {"seq": 0}
        self._changed = asyncio.Event()
        self._replies: asyncio.Queue[Json] = asyncio.Queue()
        self._socket: asyncio.Future[ClientConnection] = asyncio.Future()

    @asynccontextmanager
    async def opened(self) -> AsyncIterator["_GamePage"]:
        """From when the game is on the screen. A socket that is slow to open is joined by a stream."""
        async with asyncio.TaskGroup() as group:
            reading = group.create_task(self._read_the_socket())
            try:
                async with asyncio.timeout(_SOCKETS_HEAD_START_SECONDS):
                    await self._changed.wait()
            except TimeoutError:
                group.create_task(self._stream_until_the_socket_follows())
                await self._changed.wait()
            yield self
            reading.cancel()

    async def play(self) -> None:
        socket = await self._socket
        while self._game["phase"] not in _OVER:
            self._changed.clear()
            if not (move := self._move()):
                await self._changed.wait()
                continue
            await asyncio.sleep(random.uniform(*_SECONDS.get(move[0], _SECONDS_A_MOVE)))
            if (now := self._move()) and now[0] == move[0]:
                request = {"op": "move", "game": self._id, "move": now[0].removeprefix("punishment/")}
                reply = await self._ask(socket, request | {"body": now[1] or {}, "key": fresh_key()})
                while self._game["seq"] < (reply.get("seq") or 0):
                    self._changed.clear()
                    await self._changed.wait()

    def _move(self) -> tuple[str, Json | None] | None:
        if "agree" in self._game["you"]["actions"]:
            return "agree", {"revision": 1}
        move: tuple[str, Json | None] | None = sensible_move(self._game)
        return move

    async def _ask(self, socket: ClientConnection, request: Json) -> Json:
        await socket.send(msgspec.json.encode({"id": 1} | request), text=True)
        reply = await self._replies.get()
        assert reply["status"] in (200, 409, *TRY_AGAIN), reply
        return reply

    async def _read_the_socket(self) -> None:
        while True:
            try:
                async with connect(self._network.socket_url, proxy=None, ping_interval=None, open_timeout=60) as socket:
                    await self._follow(socket)
            except InvalidStatus as refusal:
                self._network.note("/socket", refusal.response.status_code)
            await asyncio.sleep(1)

    async def _follow(self, socket: ClientConnection) -> None:
        """Returns if the server refuses the hello or the follow."""
        for request in ({"op": "hello", "token": self._token, "keep_alive": True}, {"op": "follow", "game": self._id}):
            await socket.send(msgspec.json.encode({"id": 0} | request), text=True)
        async for text in socket:
            message = msgspec.json.decode(text)
            self._network.note("/games/socket", message.get("status", 200), len(text))
            if "update" in message:
                if not self._socket.done():
                    self._socket.set_result(socket)
                self._hear(message["update"])
            elif message["id"]:
                self._replies.put_nowait(message)
            elif message["status"] >= 400:
                return
        raise ConnectionError("The server closed a socket.")

    async def _stream_until_the_socket_follows(self) -> None:
        stream = await self._network.listen(self._path, self._token, "", self._hear)
        await self._socket
        stream.close()

    def _hear(self, update: Json) -> None:
        if update["game"]["seq"] >= self._game["seq"]:
            self._game = update["game"]
            self._changed.set()
