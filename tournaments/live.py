"""Following a tournament. It changes at a human pace, so each process looks at the followed ones twice a second."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress

import msgspec
from django.db import Error
from django.db.models import Case, When
from django.http import HttpResponse

from games.live.followers import Follower, Watcher
from games.live.following import KEEP_ALIVE, acquire_stream_slot
from games.live.hub import KEEP_ALIVE_SECONDS, hub
from games.rules.state import Phase
from games.selectors.access import Viewer
from tournaments import selectors
from tournaments.models import RoundTable, Tournament
from tournaments.selectors import Snapshot
from vatra_service.api.handoff import Streamed
from vatra_service.server import routing
from vatra_service.server.lanes import Busy, Lane

_LOOK_EVERY_SECONDS = 0.5
_NAMES_A_SECOND = 100_000  # to all of a tournament's followers, so that telling 500 of them holds up no race

_looking = Lane("tournaments", threads=1, start_within=3, finish_within=5, pool=routing.lingering)
_rooms: dict[str, "_Room"] = {}


def stream(first: Snapshot, follower: Follower) -> HttpResponse:
    opening, tournament_id = _frame(first, follower.viewer), str(first.tournament.pk)
    opened_with = hash(opening)

    async def frames() -> AsyncGenerator[bytes]:
        sent = opened_with
        with hub.watching(Watcher(follower)), _joined(tournament_id, follower) as room:
            while await follower.woken.wait() and not follower.shut_out:
                follower.woken.clear()
                news = room.news.pop(follower, None)
                frame = news and _frame(news, follower.viewer)
                if frame and hash(frame) != sent:
                    sent = hash(frame)
                    yield frame
                else:
                    yield KEEP_ALIVE

    return Streamed(opening, frames, on_end=acquire_stream_slot(follower, of_a_tournament=True))


def _frame(snapshot: Snapshot, viewer: Viewer) -> bytes:
    return b"data: %b\n\n" % msgspec.json.encode(snapshot.view(viewer))


@contextmanager
def _joined(tournament_id: str, follower: Follower) -> Iterator["_Room"]:
    room = _rooms.get(tournament_id) or _rooms.setdefault(tournament_id, _Room(tournament_id))
    room.told[follower] = None
    try:
        yield room
    finally:
        del room.told[follower]
        room.news.pop(follower, None)
        if not room.told:
            _rooms.pop(tournament_id).task.cancel()


class _Room:
    """One tournament's followers in this process. Each is only ever given the latest, so a slow one has no backlog."""

    def __init__(self, tournament_id: str) -> None:
        self._id = tournament_id
        self._latest: Snapshot | None = None
        self._fingerprint: object = None
        self._good_until = 0.0
        self.told: dict[Follower, Snapshot | None] = {}
        self.news: dict[Follower, Snapshot] = {}
        self.task = asyncio.create_task(self._keep_looking())

    async def _keep_looking(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_EVERY_SECONDS)
            followers = list(self.told)  # whose own first look was earlier than this one
            with suppress(Error, Busy):
                if latest := await self._look():
                    await self._tell(followers, latest)

    async def _look(self) -> Snapshot | None:
        fingerprint, now = await _looking.run(_fingerprint, self._id), asyncio.get_running_loop().time()
        if fingerprint != self._fingerprint or now > self._good_until:  # a rename changes no fingerprint
            self._latest = await _looking.run(selectors.snapshot, self._id)
            self._fingerprint, self._good_until = fingerprint, now + KEEP_ALIVE_SECONDS
        return self._latest

    async def _tell(self, followers: list[Follower], latest: Snapshot) -> None:
        for follower in followers:
            if self.told.get(follower, latest) is not latest:
                self.told[follower] = self.news[follower] = latest
                follower.woken.set()
                await asyncio.sleep(len(latest.entrants) / _NAMES_A_SECOND)


def _fingerprint(tournament_id: str) -> object:
    """Changes with the tournament, with a table's phase, and with who is present in a lobby."""
    in_play = RoundTable.objects.filter(tournament__pk=tournament_id, scored=False).order_by("number")
    tables = in_play.values_list("game__phase", Case(When(game__phase=Phase.LOBBY, then="game__seq")))
    return [*Tournament.objects.filter(pk=tournament_id).values_list("version"), *tables]
