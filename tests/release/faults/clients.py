"""Clients that behave as the docs ask: every POST has a key, and is sent again until it is answered."""

import asyncio
import time
import uuid
from contextlib import aclosing

from tests.release.faults.record import Move
from tests.release.faults.wire import NO_ANSWER, Connection

OVER = ("finished", "aborted")
_RETRY_SECONDS = 0.1


class Client:
    patience = 2  # seconds for an answer

    def __init__(self, port, record):
        self.connection, self._record = Connection(port), record

    async def ask(self, method, path, token, body=None, key=None, lose_answer=False):
        """The answer, and the number of attempts that it took."""
        attempts = 0
        while True:
            attempts += 1
            try:
                async with asyncio.timeout(self.patience if token else 30):  # signing up has no key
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
            await asyncio.sleep(self.seconds_before_repeating())

    def seconds_before_repeating(self):
        return _RETRY_SECONDS

    async def get(self, path, token):
        return (await self.ask("GET", path, token))[0].body

    async def post(self, path, token, body=None):
        answer, _ = await self.ask("POST", path, token, body, key=uuid.uuid4().hex)
        assert answer.status < 300, answer
        return answer.body

    async def move(self, game, hand, seat, action, body=None, lose_answer=False):
        """Makes a move, and records how it went."""
        key, sent_at = uuid.uuid4().hex, time.time()
        answer, attempts = await self.ask("POST", f"{game.path}/{action}", game.tokens[seat], body, key, lose_answer)
        card, replayed = (body or {}).get("card"), "idempotent-replayed" in answer.headers
        game.moves.append(Move(hand, seat, action, card, key, answer.status, attempts, replayed, sent_at, time.time()))
        self._record.moves += answer.status == 200
        return answer


async def follow(port, game, token):
    """A game's updates to its end, continuing after the last event heard whenever the stream breaks."""
    connection, after = Connection(port), 0
    while True:
        try:
            await connection.send("GET", f"{game.path}/stream", token, header=f"Last-Event-ID: {after}")
            async with aclosing(connection.updates()) as updates:
                async for update in updates:
                    yield update
                    after = update["events"][-1]["seq"] if update["events"] else after
                    if update["game"]["phase"] in OVER and not update["more"]:
                        return
        except NO_ANSWER:
            pass
        finally:
            connection.close()
        await asyncio.sleep(_RETRY_SECONDS)
