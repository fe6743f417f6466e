"""People whose true reactions are known, so that a verdict can be checked."""

import asyncio
import time
from contextlib import closing
from random import Random

from tests.release.faults.clients import Client, follow
from tests.release.faults.manners import NEVER
from tests.release.faults.record import seconds
from tests.release.faults.socket_clients import SocketConnection


class _Hurried(Client):
    patience = 1.5

    def __init__(self, port, record, chance):
        super().__init__(port, record)
        self._chance = chance

    def seconds_before_repeating(self):
        """By chance, so that the order in which repeats arrive says nothing about who was faster."""
        return self._chance.uniform(0.1, 0.5)


class Racer:
    """Follows by a stream of their own, and slams on a connection of their own. Or does both on one socket."""

    def __init__(self, ports, record, game, seat, racing, chance):
        self._game, self._seat, self._racing = game, seat, racing
        # As behind a load balancer, a slam need not go to the server that showed the Fire.
        self._port, self._client = ports[seat % len(ports)], _Hurried(chance.choice(ports), record, chance)
        self._fires = asyncio.Queue()
        self.following = asyncio.Event()

    async def race(self):
        token = self._game.tokens[self._seat]
        with closing(self._client.connection):
            async with asyncio.TaskGroup() as tasks:
                chores = [tasks.create_task(self._slam_each_fire())]
                if self._racing.by_socket:
                    socket = self._client.connection = SocketConnection(self._port, self._game, token)
                    chores.append(tasks.create_task(socket.keep_open()))
                    await self._watch(socket.updates())
                else:
                    await self._client.get(self._game.path, token)  # opens the connection
                    await self._watch(follow(self._port, self._game, token))
                await self.rest()
                for chore in chores:
                    chore.cancel()

    async def rest(self):
        """Waits until every slam so far has been answered."""
        await self._fires.join()

    async def _watch(self, updates):
        async for update in updates:
            self.following.set()
            for event in update["events"]:
                if event["type"] == "hand_dealt":
                    hand = event["hand"]
                elif event["type"] == "fire_called" and event["seat"] != self._seat:
                    self._fires.put_nowait((hand, event, time.time()))

    async def _slam_each_fire(self):
        while True:
            await self._slam(*await self._fires.get())
            self._fires.task_done()

    async def _slam(self, hand, fire, seen_at):
        if (reaction_ms := self._drawn_ms(fire)) is NEVER:
            return
        start = seconds(fire["at"]) if self._racing.from_the_call else seen_at
        await asyncio.sleep(start + reaction_ms / 1000 - time.time())
        # Measured, because a busy machine oversleeps, and that is the racer's slowness and not the server's.
        true_ms = self._game.true_ms[hand, self._seat] = int((time.time() - seen_at) * 1000)
        report = {"reaction_ms": true_ms} if self._racing.reported else {}
        await self._client.move(self._game, hand, self._seat, "slam", {"fire_id": fire["fire_id"]} | report)

    def _drawn_ms(self, fire):
        """The Fire's id seeds the lot, so that all racers draw the same one."""
        racers = [seat for seat in self._game.people if seat != fire["seat"]]
        Random(fire["fire_id"]).shuffle(racers)
        return self._racing.reactions_ms[racers.index(self._seat)]
