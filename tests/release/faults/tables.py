"""The people at one table, who see each other's cards so as to get to a Fire soon."""

import asyncio
import time
from collections import Counter
from contextlib import closing

from tests.release.faults.clients import OVER, Client, follow
from tests.release.faults.racers import Racer
from tests.release.faults.record import Game, seconds

_LOSE_ANSWER_EVERY = 25  # moves, since a kill alone seldom falls between a commit and its answer


class Table:
    """Plays on the first of the ports, while the host follows each game. Racers use all of them."""

    def __init__(self, ports, record, tokens, manner, chance):
        self._ports, self._record, self._tokens = ports, record, tokens
        self._manner, self._chance = manner, chance
        self.client = Client(ports[0], record)
        self.last_game = False

    async def play(self):
        """Game after game, until `last_game` is set."""
        with closing(self.client.connection):
            async with asyncio.TaskGroup() as followers:
                while True:
                    await self.open(followers.create_task)
                    await self._play_until(lambda: self._view["phase"] in OVER)
                    if self.last_game:
                        return

    async def open(self, start_task):
        host, *others = self._tokens
        lobby = await self.client.post("/games", host, {"options": self._manner.options})
        game = self.game = Game(lobby["id"], self._tokens)
        self._record.games.append(game)
        for token in others:
            await self.client.post("/games/join", token, {"code": lobby["code"]})
            await self.client.post(f"{game.path}/agree", token, {"revision": lobby["terms"]["revision"]})
        for _ in range(self._manner.bots):
            await self.client.post(f"{game.path}/bots", host, {"level": "normal"})
        racing = self._manner.racing
        self._racers = [
            Racer(self._ports, self._record, game, seat, racing, self._chance) for seat in game.people if racing
        ]
        start_task(self._listen(game))
        for racer in self._racers:
            start_task(racer.race())
        for racer in self._racers:
            await racer.following.wait()  # to connect late is no fault of the server's
        self._view, self._cards = await self.client.post(f"{game.path}/start", host), None

    async def play_until_someone_can_fire(self):
        await self._play_until(lambda: self._view["phase"] == "passing" and self._cards and self._callers())

    async def fire(self):
        await self._move(self._callers()[0], "fire")

    async def await_verdict(self):
        await self._play_until(lambda: self._view["phase"] != "reacting")
        for racer in self._racers:
            await racer.rest()

    async def pass_a_card(self):
        seat = self._view["hand"]["turn"]
        held = self._chance.sample(self._cards[seat], len(self._cards[seat]))
        card = held[0] if self._is_aimless() else min(held, key=lambda card: _ranks(held)[card[:-1]])
        self._cards[seat].remove(card)
        if (receiver := (seat + 1) % len(self._view["seats"])) in self.game.people:
            self._cards[receiver].append(card)
        await self._move(seat, "pass", {"card": card})

    async def _listen(self, game):
        async for update in follow(self._ports[0], game, game.host_token):
            game.heard += [(time.time(), event) for event in update["events"]]

    async def _play_until(self, condition):
        while not condition():
            await self._step()

    async def _step(self):
        view, people = self._view, self.game.people
        match view["phase"]:
            case "passing" if view["hand"]["turn"] in people:
                await (self._take_turn() if self._cards else self._look())
            case "reacting" if not self._racers and (seats := self._yet_to_slam()):
                await asyncio.sleep(self._manner.slam_seconds)
                await self._move(min(seats), "slam", {"fire_id": view["hand"]["fire"]["id"]})
            case "paused":
                await self._wait_out()
            case "naming" if view["punishment"]["loser"] in people:
                await self._move(view["punishment"]["loser"], "punishment/name", {"card": "QH"})
            case "revealing" if view["punishment"]["winner"] in people:
                await self._move(view["punishment"]["winner"], "punishment/reveal", {"all": True})
            case _:  # it is up to a bot, the racers, or the verdict
                await self._await_news()

    async def _take_turn(self):
        if self._callers() and not self._is_aimless():
            await self.fire()
        elif self._manner.dozes and self._view["hand"]["passes"] % 2 and not self.last_game:
            await self._wait_out()
        else:
            await asyncio.sleep(self._manner.think_seconds)
            await self.pass_a_card()

    def _is_aimless(self):
        return self._view["hand"]["passes"] < self._manner.aimless_passes

    def _callers(self):
        """Where bots sit, calling is left to them: a Fire just after a bot's would be a slam with no reaction."""
        people = () if self._manner.bots else self.game.people
        return [seat for seat in people if 4 in _ranks(self._cards[seat]).values()]

    def _yet_to_slam(self):
        fire = self._view["hand"]["fire"]
        return set(self.game.people) - {fire["seat"], *fire["slammed"]}

    async def _move(self, seat, action, body=None):
        lose_answer = len(self.game.moves) % _LOSE_ANSWER_EVERY == 1
        answer = await self.client.move(self.game, self._view["hand"]["number"], seat, action, body, lose_answer)
        if answer.status != 200:
            await self._look()
            return
        if action != "pass" or answer.body["seq"] != self._view["seq"] + 1:
            self._cards = None
        self._view = answer.body

    async def _look(self):
        views = [await self.client.get(self.game.path, token) for token in self._tokens]
        self._view = views[-1]
        self._cards = [view["you"]["cards"] for view in views] if views[0]["seq"] == views[-1]["seq"] else None

    async def _wait_out(self):
        self.game.waits[self._view["seq"]] = seconds(self._view["deadline"])
        await self._await_news()

    async def _await_news(self):
        seq = self._view["seq"]
        while self._view["seq"] == seq:
            update = await self.client.get(f"{self.game.path}/events?after={seq}&wait=1", self.game.host_token)
            self._view = update["game"]
        self._cards = None


def _ranks(cards):
    return Counter(card[:-1] for card in cards)
