"""Clients that behave as the docs ask: every POST has a key, and is sent again until it is answered."""

import asyncio
import time
import uuid
from collections import Counter
from contextlib import aclosing
from typing import NamedTuple

from tests.release.faults.record import Game, Move, seconds
from tests.release.faults.wire import NO_ANSWER, Connection

OVER = ("finished", "aborted")
SEATS = 3
_PATIENCE_SECONDS = 2
_RETRY_SECONDS = 0.1
_LOSE_ANSWER_EVERY = 25  # moves, since a kill alone seldom falls between a commit and its answer


class Manner(NamedTuple):
    """How a table plays, so that a fault finds games in every kind of wait."""

    options: dict
    think_seconds: float = 0.05
    slam_seconds: float = 0
    aimless_passes: int = 0  # before anyone collects a set
    dozes: bool = False  # lets every other turn time out


SHORT_WAITS = {"turn_seconds": 3, "reaction_seconds": 3, "pause_seconds": 1}
BRISK = Manner(SHORT_WAITS, aimless_passes=10)
SLOW_TO_SLAM = Manner(SHORT_WAITS | {"losses_to_end": 2}, think_seconds=0, slam_seconds=0.7)
DOZY = Manner(SHORT_WAITS, dozes=True)


class Client:
    def __init__(self, port, record):
        self.connection, self._record = Connection(port), record

    async def ask(self, method, path, token, body=None, key=None, lose_answer=False):
        """The answer, and the number of attempts that it took."""
        attempts = 0
        while True:
            attempts += 1
            try:
                async with asyncio.timeout(_PATIENCE_SECONDS if token else 30):  # signing up has no key
                    await self.connection.send(method, path, token, body, key and f"Idempotency-Key: {key}")
                    answer = await self.connection.answer()
            except NO_ANSWER:
                self.connection.close()
            else:
                if answer.status >= 400 and answer.status not in (409, 503):
                    self._record.surprises.append(f"{method} {path}: {answer.body}")
                if lose_answer and attempts == 1:
                    continue  # as if the answer had been lost on its way
                if answer.status < 500:
                    return answer, attempts
                self._record.unavailable += 1
            await asyncio.sleep(_RETRY_SECONDS)

    async def get(self, path, token):
        return (await self.ask("GET", path, token))[0].body

    async def post(self, path, token, body=None):
        answer, _ = await self.ask("POST", path, token, body, key=uuid.uuid4().hex)
        assert answer.status < 300, answer
        return answer.body


async def follow(port, game):
    """Streams a game to its end, continuing after the last event heard whenever the stream breaks."""
    connection = Connection(port)
    while True:
        after = game.heard[-1][1]["seq"] if game.heard else 0
        try:
            await connection.send("GET", f"/games/{game.id}/stream", game.host_token, header=f"Last-Event-ID: {after}")
            async with aclosing(connection.updates()) as updates:
                async for update in updates:
                    game.heard += [(time.time(), event) for event in update["events"]]
                    if update["game"]["phase"] in OVER and not update["more"]:
                        return
        except NO_ANSWER:
            pass
        finally:
            connection.close()
        await asyncio.sleep(_RETRY_SECONDS)


class Table:
    """Three players who play game after game until `closing` is set, while the host follows each."""

    def __init__(self, port, record, tokens, manner, chance, closing):
        self._port, self._record, self._tokens = port, record, tokens
        self._manner, self._chance, self._closing = manner, chance, closing
        self._client = Client(port, record)

    async def play(self):
        try:
            async with asyncio.TaskGroup() as followers:
                while True:
                    await self._open()
                    followers.create_task(follow(self._port, self._game))
                    while self._view["phase"] not in OVER:
                        await self._step()
                    if self._closing.is_set():
                        return
        finally:
            self._client.connection.close()

    async def _open(self):
        host, *others = self._tokens
        lobby = await self._client.post("/games", host, {"options": self._manner.options})
        self._game, self._path = Game(lobby["id"], host), f"/games/{lobby['id']}"
        self._record.games.append(self._game)
        for token in others:
            await self._client.post("/games/join", token, {"code": lobby["code"]})
            await self._client.post(f"{self._path}/agree", token, {"revision": lobby["terms"]["revision"]})
        self._view, self._cards = await self._client.post(f"{self._path}/start", host), None

    async def _step(self):
        view = self._view
        match view["phase"]:
            case "passing" if self._cards is None:
                await self._look()
            case "passing":
                await self._take_turn(view["hand"])
            case "reacting":
                fire = view["hand"]["fire"]
                await asyncio.sleep(self._manner.slam_seconds)
                seat = min(set(range(SEATS)) - {fire["seat"], *fire["slammed"]})
                await self._move(seat, "slam", {"fire_id": fire["id"]})
            case "paused":
                await self._wait_out()
            case "naming":
                await self._move(view["punishment"]["loser"], "punishment/name", {"card": "QH"})
            case "revealing":
                await self._move(view["punishment"]["winner"], "punishment/reveal", {"all": True})

    async def _take_turn(self, hand):
        seat, aimless = hand["turn"], hand["passes"] < self._manner.aimless_passes
        ranks = [Counter(card[:-1] for card in cards) for cards in self._cards]
        callers = [number for number, counts in enumerate(ranks) if 4 in counts.values()]
        if callers and not aimless:
            await self._move(callers[0], "fire")
        elif self._manner.dozes and hand["passes"] % 2 and not self._closing.is_set():
            await self._wait_out()
        else:
            await asyncio.sleep(self._manner.think_seconds)
            held = self._chance.sample(self._cards[seat], len(self._cards[seat]))
            card = held[0] if aimless else min(held, key=lambda card: ranks[seat][card[:-1]])
            self._cards[seat].remove(card)
            self._cards[(seat + 1) % SEATS].append(card)
            await self._move(seat, "pass", {"card": card})

    async def _move(self, seat, action, body=None):
        key, sent_at = uuid.uuid4().hex, time.time()
        lose_answer = len(self._game.moves) % _LOSE_ANSWER_EVERY == 1
        answer, attempts = await self._client.ask(
            "POST", f"{self._path}/{action}", self._tokens[seat], body, key, lose_answer
        )
        card, replayed = (body or {}).get("card"), "idempotent-replayed" in answer.headers
        self._game.moves.append(Move(seat, action, card, key, answer.status, attempts, replayed, sent_at, time.time()))
        if answer.status != 200:
            await self._look()
            return
        self._record.moves += 1
        if action != "pass" or answer.body["seq"] != self._view["seq"] + 1:
            self._cards = None
        self._view = answer.body

    async def _look(self):
        views = [await self._client.get(self._path, token) for token in self._tokens]
        self._view = views[-1]
        self._cards = [view["you"]["cards"] for view in views] if views[0]["seq"] == views[-1]["seq"] else None

    async def _wait_out(self):
        seq = self._view["seq"]
        self._game.waits[seq] = seconds(self._view["deadline"])
        while self._view["seq"] == seq:
            self._view = (await self._client.get(f"{self._path}/events?after={seq}&wait=1", self._tokens[0]))["game"]
        self._cards = None
