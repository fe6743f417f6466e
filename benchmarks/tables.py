"""Tables whose every seat the benchmark plays."""

import asyncio
import time
from collections import Counter
from typing import Any, Self

from benchmarks.client import PATIENCE_SECONDS, Answer, Client, Json

_PASSES_A_SEAT = 40  # after which a hand is void
_VOID_HANDS = 3  # after which the game is a stalemate


class Table:
    def __init__(self, client: Client, tokens: list[str], path: str) -> None:
        self.client, self.tokens, self.path = client, tokens, path
        self.answered_passes = 0
        self.streams: list[asyncio.Transport] = []
        self._turn = self._left_in_hand = 0
        self._card = ""

    @classmethod
    async def start(cls, client: Client, tokens: list[str], connected: bool = True, **options: Any) -> Self:
        """`connected` gives every seat a stream, as its player would have."""
        setup = {"visibility": "public", "options": {"turn_seconds": 600, "pause_seconds": 0} | options}
        table = cls(client, tokens, f"/games/{(await client.post('/games', tokens[0], setup))['id']}")
        for seat in range(1, len(tokens)):
            await table.do(seat, "join")
            await table.do(seat, "agree", {"revision": 1})
        await table.do(0, "start")
        if connected:
            table.streams = [await client.follow(table.path, token) for token in tokens]
        await table._find_the_turn()
        return table

    async def do(self, seat: int, route: str, body: Json | None = None) -> Json:
        return await self.client.post(f"{self.path}/{route}", self.tokens[seat], body)

    async def attempt(self, seat: int, route: str, body: Json | None = None) -> bool:
        """Whether a move was made, for one that the table may have moved on from."""
        answer = await self.client.insist("POST", f"{self.path}/{route}", self.tokens[seat], body)
        assert answer.status in (200, 409), answer
        return answer.status == 200

    async def view(self, seat: int = 0) -> Json:
        return await self.client.get(self.path, self.tokens[seat])

    async def next_hand(self) -> Json:
        """The view once cards are being passed, or the game's hands are over."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (view := await self.view())["phase"] in ("reacting", "paused"):
                await asyncio.sleep(0.1)
        return view

    async def pass_on(self, key: str = "") -> Answer:
        """Sends one card round and round, until the stalemate."""
        if not self._left_in_hand:
            await self._find_the_turn()
        token, body = self.tokens[self._turn], {"card": self._card}
        answer = await self.client.send("POST", f"{self.path}/pass", token, body, key)
        if answer.status == 200:
            self._turn = (self._turn + 1) % len(self.tokens)
            self._left_in_hand -= 1
            self.answered_passes += 1
        return answer

    @property
    def in_stalemate(self) -> bool:
        return self.answered_passes == _VOID_HANDS * _PASSES_A_SEAT * len(self.tokens)

    async def timed_pass(self) -> float:
        began = time.perf_counter()
        answer = await self.pass_on()
        assert answer.status == 200, answer
        return (time.perf_counter() - began) * 1000

    async def play_to_a_set(self) -> int:
        """Everyone helps one seat to collect a rank, which is quicker than playing properly. Returns that seat."""
        seats = range(len(self.tokens))
        views = [await self.view(seat) for seat in seats]
        hands, turn = [view["you"]["cards"] for view in views], views[0]["hand"]["turn"]
        holdings = Counter((seat, card[:-1]) for seat in seats if seat != turn for card in hands[seat])
        (collector, rank), _ = holdings.most_common(1)[0]
        while sum(card[:-1] == rank for card in hands[collector]) < 4:
            card = max(hands[turn], key=lambda card: (card[:-1] == rank) != (turn == collector))
            await self.do(turn, "pass", {"card": card})
            hands[turn].remove(card)
            turn = (turn + 1) % len(seats)
            hands[turn].append(card)
        return collector

    def close(self) -> None:
        for stream in self.streams:
            stream.close()

    async def _find_the_turn(self) -> None:
        self._turn = (await self.next_hand())["hand"]["turn"]
        self._card = (await self.view(self._turn))["you"]["cards"][0]
        self._left_in_hand = _PASSES_A_SEAT * len(self.tokens)
