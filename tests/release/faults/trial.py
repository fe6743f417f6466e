"""Plays games while faults strike, then gathers what was stored."""

import asyncio
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice
from random import Random

from tests.release.faults import logs
from tests.release.faults.clients import Client
from tests.release.faults.logs import Entry
from tests.release.faults.record import Record
from tests.release.faults.service import Service
from tests.release.faults.tables import Table
from tests.support.stack import wait_until

_TOTALS = ("statistics", "rating", "rivalry", "appearance", "finishcount")


def members(count):
    """Only members' games are rated."""
    return [("/players", {"username": f"member{number}", "password": "a long walk home"}) for number in range(count)]


# Few players, so that games which finish together update the same statistics.
GUESTS = [("/guests", {"display_name": name}) for name in ("ana", "ben", "cleo", "dora")]
MEMBERS = members(4)


@dataclass
class Trial:
    service: Service
    record: Record
    phases: dict[str, str]
    logs: dict[str, list[Entry]]
    keys: set[str]
    totals: dict[str, list]

    @cached_property
    def races(self):
        return logs.races(self.record.games, self.logs)

    @property
    def timed_races(self):
        """Those in which the people's true reactions are known."""
        return [race for race in self.races if race.game.true_ms]

    @cached_property
    def rebuilt_totals(self):
        self.service.stack.manage("rebuild_stats", check=True)
        return _totals(self.service)


def run(service, manners, faults, players=GUESTS, seconds_to_finish=60):
    """`faults` is called with the record, in a thread, once play has begun. When it returns, no new game starts."""
    record = Record()
    asyncio.run(_play(service.port, record, manners, faults, players, seconds_to_finish))
    phases = {logs.game_id(game): phase for game, phase in service.rows("SELECT id, phase FROM games_game")}
    keys = {key for (key,) in service.rows("SELECT key FROM games_receipt")}
    return Trial(service, record, phases, logs.read(service), keys, _totals(service))


async def _play(port, record, manners, faults, players, seconds_to_finish):
    client, chance = Client(port, record), Random(1)
    tokens = cycle([(await client.post(path, None, body))["token"] for path, body in players])
    seated = [chance.sample(list(islice(tokens, manner.people)), manner.people) for manner in manners]
    tables = [Table([port], record, people, manner, chance) for people, manner in zip(seated, manners, strict=True)]
    async with asyncio.TaskGroup() as group:
        playing = [group.create_task(table.play()) for table in tables]
        await asyncio.to_thread(wait_until, lambda: record.moves >= 2 * len(tables), "play to begin")
        await asyncio.to_thread(faults, record)
        for table in tables:
            table.last_game = True
        _, unfinished = await asyncio.wait(playing, timeout=seconds_to_finish)
        for task in unfinished:  # the checks name the games that did not end
            task.cancel()
    async with asyncio.timeout(30 + len(record.games) / 10):
        for game in record.games:
            await _ask_for_events(client, game)
    client.connection.close()


async def _ask_for_events(client, game):
    more = True
    while more:
        update = await client.get(f"{game.path}/events?after={len(game.told_afterwards)}", game.host_token)
        game.told_afterwards += update["events"]
        more = update["more"]


def _totals(service):
    """Without the rows' own ids, which come first and are new after a rebuild. A rating's id is its player's."""
    tables = {name: service.rows(f"SELECT * FROM games_{name}") for name in _TOTALS}
    return {name: sorted(repr(row if name == "rating" else row[1:]) for row in rows) for name, rows in tables.items()}
