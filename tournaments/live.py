"""Following a tournament. It changes at a human pace, so each process polls the followed ones twice a second."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress
from time import monotonic

import msgspec
from django.db import Error
from django.db.models import Case, When
from django.http import HttpResponse

from games.live.followers import Follower, Watcher
from games.live.following import KEEP_ALIVE, acquire_stream_slot
from games.live.hub import KEEP_ALIVE_SECONDS, hub
from games.rules.state import Phase
from tournaments import snapshots
from tournaments.models import RoundTable, Tournament
from tournaments.snapshots import Snapshot
from vatra_service.api.handoff import Streamed, Work
from vatra_service.common.queues import Busy
from vatra_service.server import periodic, pools

_POLL_SECONDS = 0.5
_NAMES_A_SECOND = 100_000  # to all of a tournament's followers, so that telling 500 of them holds up no race
_ABRIDGED_AT_ONCE, _PAUSE_SECONDS = 50, 0.1  # or a new round would send a hall's phones to their games all at once
# News of others waits a second for this many entrants, so that what a hall is sent in a second does not grow with it.
_ENTRANTS_A_SECOND = {"whole": 250, "abridged": 50}

_followed: dict[str, "_FollowedTournament"] = {}


def stream(first: Snapshot, follower: Follower, small: bool) -> HttpResponse:
    reader, tournament_id = _Reader(follower, small), str(first.tournament.pk)
    opening = reader.frame(first)
    assert opening

    async def frames() -> AsyncGenerator[bytes]:
        with hub.watching(Watcher(follower)), _joined(tournament_id, reader):
            while await follower.woken.wait() and not follower.shut_out:
                follower.woken.clear()
                news, reader.news = reader.news, None
                if news and follower.viewer.player_id in news.shut_out:
                    return
                yield (news and reader.frame(news)) or KEEP_ALIVE

    return Streamed(opening, frames, on_end=acquire_stream_slot(follower, of_a_tournament=True))


class _Reader:
    """A follower, and what they were last sent."""

    def __init__(self, follower: Follower, small: bool) -> None:
        self.follower, self.small = follower, small
        self.news: Snapshot | None = None
        self.told: Snapshot | None = None
        self._gist: object = None
        self._sent, self._sent_at = 0, 0.0

    def is_due(self, latest: Snapshot) -> bool:
        """What concerns the reader is due at once."""
        if latest is self.told:
            return False
        wait = latest.size / _ENTRANTS_A_SECOND["abridged" if latest.is_abridged(self.small) else "whole"]
        return monotonic() >= self._sent_at + wait or self._gist_of(latest) != self._gist

    def frame(self, snapshot: Snapshot) -> bytes | None:
        """None if it would say nothing new."""
        frame = b"data: %b\n\n" % msgspec.json.encode(snapshot.view(self.follower.viewer, self.small))
        self._gist = self._gist_of(snapshot)
        if hash(frame) == self._sent:
            return None
        self._sent, self._sent_at = hash(frame), monotonic()
        return frame

    def _gist_of(self, snapshot: Snapshot) -> object:
        tournament, you = snapshot.tournament, snapshot.you_by_player.get(self.follower.viewer.player_id or "")
        progress = tournament.phase, tournament.round, tournament.rounds, snapshot.counts.tables_in_play > 0
        return progress, tournament.revision, you


@contextmanager
def _joined(tournament_id: str, reader: _Reader) -> Iterator[None]:
    followed = _followed.get(tournament_id) or _followed.setdefault(tournament_id, _FollowedTournament(tournament_id))
    followed.readers.add(reader)
    try:
        yield
    finally:
        followed.readers.remove(reader)
        if not followed.readers:
            _followed.pop(tournament_id).task.cancel()


class _FollowedTournament:
    """One tournament's followers in this process. Each is only ever given the latest, so a slow one has no backlog."""

    def __init__(self, tournament_id: str) -> None:
        self._id = tournament_id
        self._latest: Snapshot | None = None
        self._fingerprint: object = None
        self._good_until = 0.0
        self.readers: set[_Reader] = set()
        self.task = asyncio.create_task(periodic.repeat(self._poll, pause_seconds=0))

    async def _poll(self) -> None:
        await asyncio.sleep(_POLL_SECONDS)
        readers = list(self.readers)  # only these got their first snapshot before this read began
        with suppress(Error, Busy):
            if latest := await self._read():
                await self._tell(readers, latest)

    async def _read(self) -> Snapshot | None:
        fingerprint = await pools.run(Work.POLLING, _fingerprint, self._id, caller=self._id)
        now = asyncio.get_running_loop().time()
        if fingerprint != self._fingerprint or now > self._good_until:  # accounts and circles change no fingerprint
            self._latest = await pools.run(Work.POLLING, snapshots.load, self._id, caller=self._id)
            self._fingerprint, self._good_until = fingerprint, now + KEEP_ALIVE_SECONDS
        return self._latest

    async def _tell(self, readers: list[_Reader], latest: Snapshot) -> None:
        due = sorted((each for each in readers if each.is_due(latest)), key=lambda each: not each.small)
        for number, reader in enumerate(due, start=1):
            reader.told = reader.news = latest
            reader.follower.woken.set()
            if not latest.is_abridged(reader.small):
                await asyncio.sleep(latest.size / _NAMES_A_SECOND)
            elif number % _ABRIDGED_AT_ONCE == 0:
                await asyncio.sleep(_PAUSE_SECONDS)


def _fingerprint(tournament_id: str) -> object:
    """Changes with the tournament, with a table's phase, and with who is present in a lobby."""
    in_play = RoundTable.objects.filter(tournament__pk=tournament_id, scored=False).order_by("number")
    tables = in_play.values_list("game__phase", Case(When(game__phase=Phase.LOBBY, then="game__seq")))
    return [*Tournament.objects.filter(pk=tournament_id).values_list("version"), *tables]
