"""Races on cue, so that a test can strike at a chosen moment of one."""

import asyncio
import threading
from contextlib import closing
from random import Random

from tests.release.faults import logs
from tests.release.faults.clients import Client
from tests.release.faults.record import Record
from tests.release.faults.tables import Table


class Stage:
    """The clients run in a thread of their own, and go on while the test stops or starts a process."""

    def __init__(self, service):
        self.service, self.record = service, Record()
        self._loop, self._over = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._keep_running, daemon=True)
        self._tables, self._background = [], []

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        failed = [each for each in self._background if each.done() and not each.cancelled() and each.exception()]
        self._loop.call_soon_threadsafe(self._over.set)
        self._thread.join()
        if failed:
            raise failed[0].exception()

    def run(self, *coroutines, seconds=60):
        """Runs them together, and returns their results."""

        async def together():
            async with asyncio.timeout(seconds):
                return await asyncio.gather(*coroutines)

        return asyncio.run_coroutine_threadsafe(together(), self._loop).result()

    def meanwhile(self, coroutine):
        """Leaves it running, until the stage closes at the latest."""
        self._background.append(asyncio.run_coroutine_threadsafe(coroutine, self._loop))

    def guests(self, count):
        """The tokens of so many new guests."""

        async def sign_up():
            client = Client(self.service.port, self.record)
            with closing(client.connection):
                return [(await client.post("/guests", None, {"display_name": "Lark"}))["token"] for _ in range(count)]

        return self.run(sign_up())[0]

    def seat(self, manners, ports=None):
        """A table of new guests for each manner, played until someone holds four of a kind."""
        ports, chance = ports or [self.service.port], Random(1)
        tables = [Table(ports, self.record, self.guests(manner.people), manner, chance) for manner in manners]
        self._tables += tables
        self.run(*(table.open(self.meanwhile) for table in tables))
        self.run(*(table.play_until_someone_can_fire() for table in tables))
        return tables

    def fire(self, tables, seconds=60):
        self.run(*(table.fire() for table in tables), seconds=seconds)

    def verdicts(self, tables):
        """Waits for the tables' races, and returns them."""
        self.run(*(table.await_verdict() for table in tables), seconds=30)
        return logs.races([table.game for table in tables], logs.read(self.service))

    def race(self, tables):
        self.fire(tables)
        return self.verdicts(tables)

    def _keep_running(self):
        async def until_over():
            await self._over.wait()
            for table in self._tables:
                table.client.connection.close()

        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:  # which cancels what is left
            runner.run(until_over())
