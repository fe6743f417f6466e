"""A game of four, from the lobby to the settled punishment, in steps that can be measured apart."""

import asyncio

from benchmarks.client import Client
from benchmarks.seats import Seat, spare_card
from benchmarks.tables import Table

SEATS = 4
_UNHURRIED = {"turn_seconds": 600, "reaction_seconds": 30, "pause_seconds": 0}


class Game:
    def __init__(self, client: Client, tokens: list[str]) -> None:
        self._client, self._tokens = client, tokens
        self.passes_made = 0

    async def lobby(self) -> None:
        opened = await self._client.post("/games", self._tokens[0], {"options": _UNHURRIED})
        self._table = Table(self._client, self._tokens, f"/games/{opened['id']}")
        for seat in range(1, SEATS):
            await self._client.post("/games/join", self._tokens[seat], {"code": opened["code"]})
            await self._table.do(seat, "agree", {"revision": opened["terms"]["revision"]})
        self._seq = (await self._table.do(0, "start"))["seq"]

    async def follow(self) -> None:
        self._seats = [await Seat.follow(self._table, number) for number in range(SEATS)]

    async def passes(self) -> None:
        """Each waits until every seat has heard of the one before."""
        while True:
            views = [await seat.hears_of(self._seq) for seat in self._seats]
            if holders := [view["you"]["seat"] for view in views if "fire" in view["you"]["actions"]]:
                self._winner = holders[0]
                return
            turn = views[0]["hand"]["turn"]
            self._seq = (await self._table.do(turn, "pass", {"card": spare_card(views[turn])}))["seq"]
            self.passes_made += 1

    async def race(self) -> None:
        fire = (await self._table.do(self._winner, "fire"))["hand"]["fire"]
        for seat in range(SEATS):
            if seat != self._winner:
                await self._table.do(seat, "slam", {"fire_id": fire["id"]})
        # The verdict may come a moment after the last slam's answer.
        self._loser = (await self._seats[0].sees(lambda view: view["phase"] == "naming"))["punishment"]["loser"]

    async def punishment(self) -> None:
        await self._table.do(self._loser, "punishment/name", {"card": "7D"})
        revealed = await self._table.do(self._winner, "punishment/reveal", {"all": True})
        await asyncio.gather(*(seat.hears_of(revealed["seq"]) for seat in self._seats))
        self._table.close()
        if revealed["punishment"]["status"] == "owed":  # one draw in 52 has no penalties
            await self._table.do(self._winner, "punishment/settle", {"status": "served"})


STEPS = (Game.lobby, Game.follow, Game.passes, Game.race, Game.punishment)
