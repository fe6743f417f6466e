"""Callers who take more than their share. Each goes on until it is cancelled, and `statuses` counts its answers."""

import asyncio
from contextlib import closing, suppress
from itertools import count

from tests.release.faults.clients import Client, follow
from tests.release.faults.record import Game, Record
from tests.release.faults.wire import NO_ANSWER, Connection

_BOTS = 12


async def slam_wrongly(port, game, token, statuses):
    await _repeat(port, statuses, (("POST", f"{game.path}/slam", token, {"fire_id": "no such Fire"}) for _ in count()))


async def rename(port, token, statuses):
    await _repeat(port, statuses, (("PATCH", "/me", token, {"display_name": f"Lark {number}"}) for number in count()))


async def slam_slowly(port, game, token):
    """Never gets to the end of the body, and begins again when it is dropped."""
    while True:
        with closing(Connection(port)) as connection, suppress(*NO_ANSWER):
            await connection.send_start("POST", f"{game.path}/slam", token, length=1000)
            while True:
                await connection.send_more(b" ")
                await asyncio.sleep(0.1)


async def host_bots(port, token, statuses):
    """Passes at once, so that the bots never rest."""
    client = Client(port, Record())
    with closing(client.connection):
        while True:
            lobby = await client.post("/games", token, {"options": {"bot_delay_ms": 0, "losses_to_end": 5}})
            game = Game(lobby["id"], [token])
            for _ in range(_BOTS):
                await client.post(f"{game.path}/bots", token, {"level": "easy"})
            await client.post(f"{game.path}/start", token)
            async for update in follow(port, game, token):
                if cards := update["game"]["you"]["passable"]:
                    answer, _ = await client.ask("POST", f"{game.path}/pass", token, {"card": cards[0]})
                    statuses[answer.status] += 1


async def _repeat(port, statuses, requests):
    with closing(Connection(port)) as connection:
        for request in requests:
            try:
                await connection.send(*request)
                statuses[(await connection.answer()).status] += 1
            except NO_ANSWER:
                connection.close()
                await asyncio.sleep(0.1)
