"""Keeps noting the hosts who follow their lobby on this process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from games.live.hub import KEEP_ALIVE_SECONDS, hub
from games.services import presence
from vatra_service.server import routing
from vatra_service.server.lanes import Busy


@asynccontextmanager
async def running() -> AsyncIterator[None]:
    task = asyncio.create_task(_keep_noting())
    try:
        yield
    finally:
        task.cancel()


def followed_lobbies() -> list[str]:
    return [
        game_id
        for game_id, feed in hub.feeds.items()
        if any(presence.is_hosted_by(feed.table, follower.viewer.present_id) for follower in feed.followers)
    ]


async def _keep_noting() -> None:
    while True:
        await asyncio.sleep(KEEP_ALIVE_SECONDS)
        if game_ids := followed_lobbies():
            with suppress(Busy):
                await routing.slow.run(presence.note_hosts, game_ids)
