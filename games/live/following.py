"""Following over HTTP. Each way answers from the view's thread first, and leaves the waiting to the front."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from functools import partial

from django.http import HttpResponse

from games.live import stream_slots
from games.live.followers import Follower, query
from games.live.hub import hub
from games.live.subscriptions import Subscription, first_update, updates_of
from games.selectors import snapshots, updates
from games.selectors.access import may_see
from games.selectors.snapshots import GameSnapshot
from games.selectors.updates import Rendered
from vatra_service.api.handoff import LongPoll, Streamed
from vatra_service.api.problems import Problem

KEEP_ALIVE = b": keep-alive\n\n"
_OVERTIME_SECONDS = 5  # for a poll that runs out while its Fire is being read


def long_poll(table: GameSnapshot, follower: Follower, after: int, wait_seconds: float) -> HttpResponse:
    first = first_update(table, follower, after)
    if after < table.state.seq or not wait_seconds:
        return HttpResponse(first.json, "application/json")

    latest = table

    async def run_out(timeout: asyncio.Timeout) -> None:
        """The poll follows on meanwhile, or a racer would pay for this read."""
        nonlocal latest
        await asyncio.sleep(wait_seconds)
        with suppress(Exception):  # whatever fails, the poll must end
            latest = await query(snapshots.load, table.id)  # a name can change without an event
        overtime = _OVERTIME_SECONDS if hub.is_untold(table.id, follower) else 0
        timeout.reschedule(asyncio.get_running_loop().time() + overtime)

    async def next_update() -> bytes:
        with suppress(TimeoutError):
            async with asyncio.timeout(None) as timeout, aclosing(updates_of(table, follower, after)) as coming:
                running_out = asyncio.create_task(run_out(timeout))
                try:
                    async for update in coming:
                        if update and update.seq > after:
                            return update.json
                finally:
                    running_out.cancel()
        is_only_renamed = latest.state.seq == table.state.seq and may_see(latest, follower.viewer)
        return updates.render(latest if is_only_renamed else table, [], follower.viewer).json

    return LongPoll(first.json, next_update, on_end=acquire_stream_slot(follower))


def stream(subscription: Subscription, follower: Follower, resumable: bool = True) -> HttpResponse:
    first, rest = subscription

    async def frames() -> AsyncGenerator[bytes]:
        with suppress(Problem):  # the stream ends, and the client learns why when it reconnects
            async with aclosing(rest()) as coming:
                async for update in coming:
                    yield _frame(update, resumable) if update else KEEP_ALIVE

    opening = b"".join(_frame(update, resumable) for update in first)
    return Streamed(opening or KEEP_ALIVE, frames, on_end=acquire_stream_slot(follower))


def _frame(update: Rendered, resumable: bool) -> bytes:
    return b"id: %d\ndata: %b\n\n" % (update.seq, update.json) if resumable else b"data: %b\n\n" % update.json


def acquire_stream_slot(follower: Follower, of_a_tournament: bool = False) -> Callable[[], None]:
    """Returns what frees it."""
    if player_id := follower.viewer.player_id:
        slot = stream_slots.acquire(player_id, stream_slots.MOST_FOR_A_PLAYER)
    elif of_a_tournament:
        slot = stream_slots.acquire(f"tournaments {follower.address}", stream_slots.MOST_FOR_A_HALL)
    else:
        slot = stream_slots.acquire(follower.address, stream_slots.MOST_FOR_AN_ADDRESS)
    return partial(stream_slots.release, slot)
