"""The two ways to follow a game. Each answers from the view's thread first, and leaves the waiting to the front."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from functools import partial

from django.db import Error
from django.http import HttpResponse

from games.live import handovers, stream_limits
from games.live.feed import Feed, Follower, database
from games.live.hub import CATCH_UP_SECONDS, hub
from games.rules.state import Phase
from games.selectors import tables, updates
from games.selectors.access import require_sight
from games.selectors.tables import Table
from games.selectors.updates import Rendered
from players import tokens
from vatra_service.api.handoff import Held, Streamed
from vatra_service.api.problems import Problem
from vatra_service.server.lanes import Busy


def long_poll(table: Table, follower: Follower, after: int, wait_seconds: float) -> HttpResponse:
    first = updates.render(table, updates.stored_entries(table, after), follower.viewer)
    _note_a_fire(table, follower)
    if after < table.state.seq or not wait_seconds:
        return HttpResponse(first.json, "application/json")

    async def next_update() -> bytes:
        with suppress(TimeoutError):
            async with asyncio.timeout(wait_seconds), aclosing(_updates(table, follower, after)) as coming:
                async for update in coming:
                    if update:
                        return update.json
        latest = table
        with suppress(Error, Busy):
            latest = await database.run(tables.load, table.id)  # a name can change without an event
        return updates.render(latest if latest.state.seq == table.state.seq else table, [], follower.viewer).json

    return Held(first.json, next_update, on_end=_take_a_place(follower))


def stream(table: Table, follower: Follower, after: int | None) -> HttpResponse:
    first = updates.render(table, [] if after is None else updates.stored_entries(table, after), follower.viewer)
    _note_a_fire(table, follower)
    seq = first.seq

    async def frames() -> AsyncGenerator[bytes]:
        with suppress(Problem):  # the stream ends, and the client learns why when it reconnects
            async with aclosing(_updates(table, follower, seq)) as coming:
                async for update in coming:
                    yield _frame(update) if update else b": keep-alive\n\n"

    return Streamed(_frame(first), frames, on_end=_take_a_place(follower))


def _note_a_fire(table: Table, follower: Follower) -> None:
    """A racer whose first answer holds the Fire is forgiven the time that their request waited here."""
    state = table.state
    if state.phase is Phase.REACTING:
        seat, fire = state.seat_of(follower.viewer.player_id), state.current_fire
        if seat is not None and not fire.has_heard_from(seat):
            handovers.note(fire.id, {seat: follower.waiting_since})


def _take_a_place(follower: Follower) -> Callable[[], None]:
    """Returns what frees it."""
    if player_id := follower.viewer.player_id:
        return partial(stream_limits.free, stream_limits.take(player_id, stream_limits.MOST_FOR_A_PLAYER))
    return partial(stream_limits.free, stream_limits.take(follower.address, stream_limits.MOST_FOR_AN_ADDRESS))


def _frame(update: Rendered) -> bytes:
    return b"id: %d\ndata: %b\n\n" % update


async def _updates(table: Table, follower: Follower, after: int) -> AsyncGenerator[Rendered | None]:
    """Every update after `after`, and now and then None to show that nothing has happened."""
    async with hub.following(table, follower) as feed:
        while True:
            if feed.seq <= after:
                follower.stirred.clear()
                await follower.stirred.wait()
            if follower.shut_out:
                raise follower.shut_out
            require_sight(feed.table, follower.viewer)
            update = None
            if feed.seq > after:
                try:
                    await _check_token(feed, follower)
                    update = await feed.update(follower.viewer, after)
                    after = update.seq
                except (Error, Busy):
                    await asyncio.sleep(CATCH_UP_SECONDS)
            yield update


async def _check_token(feed: Feed, follower: Follower) -> None:
    """Asks the database only if one of the player's tokens has been revoked since it was last asked."""
    while (name := feed.table.names.get(follower.viewer.player_id or "")) and name.revocations > follower.revocations:
        await database.run(tokens.require_valid, str(follower.token_digest))
        follower.revocations = name.revocations
