"""Following a tournament. It changes at a human pace, so each process polls the followed ones twice a second."""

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
from vatra_service.api.handoff import Streamed, Work
from vatra_service.common.queues import Busy
from vatra_service.server import periodic, pools

_POLL_SECONDS = 0.5
_NAMES_A_SECOND = 100_000  # to all of a tournament's followers, so that telling 500 of them holds up no race

_followed: dict[str, "_FollowedTournament"] = {}


def stream(first: Snapshot, follower: Follower) -> HttpResponse:
    opening, tournament_id = _frame(first, follower.viewer), str(first.tournament.pk)
    opened_with = hash(opening)

    async def frames() -> AsyncGenerator[bytes]:
        sent = opened_with
        with hub.watching(Watcher(follower)), _joined(tournament_id, follower) as followed:
            while await follower.woken.wait() and not follower.shut_out:
                follower.woken.clear()
                news = followed.news.pop(follower, None)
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
def _joined(tournament_id: str, follower: Follower) -> Iterator["_FollowedTournament"]:
    followed = _followed.get(tournament_id) or _followed.setdefault(tournament_id, _FollowedTournament(tournament_id))
    followed.told[follower] = None
    try:
        yield followed
    finally:
        del followed.told[follower]
        followed.news.pop(follower, None)
        if not followed.told:
            _followed.pop(tournament_id).task.cancel()


class _FollowedTournament:
    """One tournament's followers in this process. Each is only ever given the latest, so a slow one has no backlog."""

    def __init__(self, tournament_id: str) -> None:
        self._id = tournament_id
        self._latest: Snapshot | None = None
        self._fingerprint: object = None
        self._good_until = 0.0
        self.told: dict[Follower, Snapshot | None] = {}
        self.news: dict[Follower, Snapshot] = {}
        self.task = asyncio.create_task(periodic.repeat(self._poll, pause_seconds=0))

    async def _poll(self) -> None:
        await asyncio.sleep(_POLL_SECONDS)
        followers = list(self.told)  # only these got their first snapshot before this read began
        with suppress(Error, Busy):
            if latest := await self._read():
                await self._tell(followers, latest)

    async def _read(self) -> Snapshot | None:
        fingerprint = await pools.run(Work.POLLING, _fingerprint, self._id, caller=self._id)
        now = asyncio.get_running_loop().time()
        if fingerprint != self._fingerprint or now > self._good_until:  # a rename changes no fingerprint
            self._latest = await pools.run(Work.POLLING, selectors.snapshot, self._id, caller=self._id)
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
