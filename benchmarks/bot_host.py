"""A guest who keeps tables of twelve bots in play."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from datetime import datetime

from benchmarks.client import Client, Json
from benchmarks.seats import Seat, spare_card
from benchmarks.tables import Table

_BOTS = 12
_HOST = 0
_MOVER = {"card_passed": "from", "fire_called": "seat", "slammed": "seat"}  # the field that says who moved


class BotHost:
    def __init__(self, client: Client, tables: int, bot_delay_ms: int) -> None:
        self._client, self._tables = client, tables
        self._options = {"bot_delay_ms": bot_delay_ms, "turn_seconds": 600, "pause_seconds": 0}
        self.pass_ms: list[float] = []  # from one pass to the next, where that is a bot's
        self._bot_moves = 0
        self._seconds = 0.0

    @asynccontextmanager
    async def playing(self) -> AsyncIterator[None]:
        """Entered once every table is in play."""
        self._tokens = await self._client.guests(1)
        tables = await asyncio.gather(*(self._open() for _ in range(self._tables)))
        async with asyncio.TaskGroup() as group:
            began = time.monotonic()
            tasks = [group.create_task(self._keep_playing(table)) for table in tables]
            yield
            self._seconds = time.monotonic() - began
            for task in tasks:
                task.cancel()

    def bot_moves_a_second(self) -> float:
        return self._bot_moves / self._seconds

    async def _open(self) -> Table:
        lobby = await self._client.post("/games", self._tokens[_HOST], {"options": self._options})
        table = Table(self._client, self._tokens, f"/games/{lobby['id']}")
        for _ in range(_BOTS):
            await table.do(_HOST, "bots", {"level": "normal"})
        await table.do(_HOST, "start")
        return table

    async def _keep_playing(self, table: Table) -> None:
        while True:
            await self._play_out(table)
            table = await self._open()

    async def _play_out(self, table: Table) -> None:
        last_pass_at = 0.0

        def notice(event: Json) -> None:
            nonlocal last_pass_at
            by_a_bot = event["type"] in _MOVER and event[_MOVER[event["type"]]] != _HOST
            self._bot_moves += by_a_bot
            passed_at = datetime.fromisoformat(event["at"]).timestamp() if event["type"] == "card_passed" else 0.0
            if by_a_bot and passed_at and last_pass_at:
                self.pass_ms.append((passed_at - last_pass_at) * 1000)
            last_pass_at = passed_at

        seat, seq = await Seat.follow(table, _HOST, notice), 0
        with closing(table):
            while (view := await seat.hears_of(seq))["phase"] not in ("finished", "aborted"):
                if move := _next_move(view):
                    await table.attempt(_HOST, *move)  # a bot's Fire may get in first
                seq = view["seq"] + 1


def _next_move(view: Json) -> tuple[str, Json | None] | None:
    actions = view["you"]["actions"]
    if "slam" in actions:
        return "slam", {"fire_id": view["hand"]["fire"]["id"]}
    if "fire" in actions:
        return "fire", None
    if "pass" in actions:
        return "pass", {"card": spare_card(view)}
    if "name" in actions:
        return "punishment/name", {"card": "7D"}
    if "reveal" in actions:
        return "punishment/reveal", {"all": True}
    return None
