"""A seat whose player follows the game on a stream, and plays by what it shows."""

import asyncio
import random
from collections import Counter
from collections.abc import Callable
from typing import Self

import msgspec

from benchmarks.client import PATIENCE_SECONDS, Json
from benchmarks.tables import Table


class Seat:
    def __init__(self, notice: Callable[[Json], object]) -> None:
        self._notice = notice
        self._view: Json = {}
        self._heard = asyncio.Event()

    @classmethod
    async def follow(cls, table: Table, number: int, notice: Callable[[Json], object] = len) -> Self:
        """`notice` is given each event. The stream closes with the table."""
        seat = cls(notice)
        table.streams.append(await table.client.follow(table.path, table.tokens[number], seat._hear))
        return seat

    async def sees(self, wanted: Callable[[Json], object]) -> Json:
        """The latest view, once it is as wanted."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not wanted(self._view):
                self._heard.clear()
                await self._heard.wait()
        return self._view

    async def hears_of(self, seq: int) -> Json:
        return await self.sees(lambda view: view["seq"] >= seq)

    def _hear(self, data: bytes) -> None:
        update = msgspec.json.decode(data)
        self._view = update["game"]
        for event in update["events"]:
            self._notice(event)
        self._heard.set()


def spare_card(view: Json) -> str:
    """One of the rank least held. By lot, since players who always choose alike can block each other."""
    cards: list[str] = view["you"]["cards"]
    held = Counter(card[:-1] for card in cards)
    return min(cards, key=lambda card: (held[card[:-1]], random.random()))
