"""Passes offered at a set rate, whether or not the server keeps up."""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Self

from tqdm import trange

from benchmarks.client import TRY_AGAIN, Client, fresh_key
from benchmarks.tables import Table

_LONGEST_SECONDS = 1200


class Load:
    def __init__(self, tables: list[Table]) -> None:
        self.tables = tables
        self.answer_ms: dict[int, list[float]] = defaultdict(list)  # by status
        self.seconds = 0.0
        self._ready, self._dice = list(tables), random.Random(1)
        self._to_repeat: dict[Table, str] = {}  # the keys of passes that were turned away

    @classmethod
    async def seat(cls, client: Client, tables: int) -> Self:
        tokens = await client.guests(4)
        return cls([await Table.start(client, tokens) for _ in trange(tables, desc="seating", leave=False)])

    @asynccontextmanager
    async def running(self, rate: float) -> AsyncIterator[None]:
        self.answer_ms.clear()
        async with asyncio.timeout(_LONGEST_SECONDS), asyncio.TaskGroup() as passes:
            offering = passes.create_task(self._offer(rate, passes))
            yield
            offering.cancel()

    def rate(self, status: int | None = None) -> float:
        """Answers a second in the last run."""
        return sum(len(times) for each, times in self.answer_ms.items() if status in (None, each)) / self.seconds

    async def _offer(self, rate: float, passes: asyncio.TaskGroup) -> None:
        began, offered = time.perf_counter(), 0
        while True:
            await asyncio.sleep(0.002)
            self.seconds = time.perf_counter() - began
            while offered < self.seconds * rate and self._ready:
                # By lot, or all tables would void their hands, and deal anew, in the same instant.
                passes.create_task(self._pass(self._ready.pop(self._dice.randrange(len(self._ready)))))
                offered += 1

    async def _pass(self, table: Table) -> None:
        began, key = time.perf_counter(), self._to_repeat.pop(table, None) or fresh_key()
        status = (await table.pass_on(key)).status
        self.answer_ms[status].append((time.perf_counter() - began) * 1000)
        if status in TRY_AGAIN:
            self._to_repeat[table] = key
        if table.in_stalemate:
            table.close()
            table = await Table.start(table.client, table.tokens)
            self.tables.append(table)
        self._ready.append(table)
