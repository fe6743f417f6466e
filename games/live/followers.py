"""A follower is one client's stream, waiting poll or `follow` on a socket."""

import asyncio
from collections.abc import Awaitable, Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from games.fairness import handovers
from games.rules.clocks import awaited_seat
from games.rules.emotes import EMOTING_PHASES
from games.rules.events import LoggedEvent
from games.rules.legal import may_take_over
from games.rules.state import Phase, State
from games.rules.values import Moment
from games.selectors import updates
from games.selectors.access import Viewer, knows_code
from games.selectors.awaited import awaited
from games.selectors.snapshots import GameSnapshot
from games.selectors.views import GameView, public_view, reference_for
from vatra_service.api.handoff import Work
from vatra_service.api.problems import Problem
from vatra_service.common import clock
from vatra_service.server import pools

Result = TypeVar("Result")

_KEPT_EVENTS = 64
_RACERS_HEAD_START = 2  # turns of the event loop: a poll's answer takes two more than a stream's, and /me/stream's one
_KEEP_RENDERED_SECONDS = 0.25  # no longer, as an update states the server's time


def query(function: Callable[..., Result], *args: Any) -> Awaitable[Result]:
    """Reads the database for followers, off the event loop."""
    return pools.run(Work.UPKEEP, function, *args, caller=function.__name__)


@dataclass(eq=False)
class Follower:
    viewer: Viewer
    token_digest: str | None
    address: str = ""
    waiting_since: Moment = field(default_factory=clock.now_ms)
    revocations: int = 0  # their player's count of revoked tokens, when this token was last checked
    shut_out: Problem | None = None  # set once they may read no more
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    may_take_over: bool = False  # as their last update said
    view_is_outdated: bool = field(default=False, init=False)  # though there has been no event
    emotes: dict[int, str] = field(default_factory=dict, init=False)  # unsent: each seat's latest, by `joined_seq`


@dataclass(eq=False)
class Watcher:
    """A follower that is told when its token ends. With `add_game`, it is also given its player's new games."""

    follower: Follower
    games: Container[str] = ()
    add_game: Callable[[GameSnapshot], None] | None = None


class FollowedGame:
    """One game's latest news in one process. Followers pull from it, so a slow one has no queue to grow."""

    def __init__(self, table: GameSnapshot) -> None:
        self.table = table
        self.followers: set[Follower] = set()
        self.untold: dict[Follower, int] = {}  # racers who are yet to be handed the Fire, with their seats
        self._fire_seq = self.seq  # of the first snapshot that had it
        self._kept_waiting: dict[Follower, int] = {}  # with the last event that each has
        self._recent: list[LoggedEvent] = []  # without gaps, ending at the table's seq
        self.public: tuple[GameSnapshot | None, GameView | None] = None, None  # what all viewers see of a snapshot
        self._reads: dict[tuple[int, int], asyncio.Future[list[LoggedEvent]]] = {}  # under way: after, and up to
        self._rendered: dict[tuple[object, ...], updates.Rendered] = {}
        self._rendered_until = 0.0

    @property
    def seq(self) -> int:
        return self.table.state.seq

    def add(self, follower: Follower, seen: GameSnapshot) -> None:
        """A racer is yet to be told if the Fire came here after their view had read the game."""
        self.followers.add(follower)
        state = self.table.state
        seat = state.seat_of(follower.viewer.present_id)
        if seat is not None and _open_fire(state) not in (None, _open_fire(seen.state)):
            self.untold[follower] = seat
            asyncio.get_running_loop().call_soon(self._note_handover)

    def receive(self, table: GameSnapshot, events: list[LoggedEvent]) -> None:
        if table.state.seq <= self.seq:
            return
        follows_on = bool(events) and events[0].seq == self.seq + 1
        self._recent = [*self._recent, *events][-_KEPT_EVENTS:] if follows_on else events
        fire = _open_fire(table.state)
        is_news = fire != _open_fire(self.table.state)
        self.table, self.public = table, (None, None)
        self._rendered = {}
        if is_news:
            self.untold, self._fire_seq = {}, self.seq
        self.wake(with_a_fire=is_news and fire is not None)

    def refresh(self, table: GameSnapshot) -> None:
        """Takes a snapshot that has just been read. Its names and its host's presence can differ at the same `seq`."""
        if table.state.seq > self.seq:
            self.receive(table, [])
        elif table.version >= self.table.version:
            self.table, self.public, self._rendered = table, (None, None), {}

    def note_who_may_take_over(self) -> None:
        state, host_away_ms = self.table.state, clock.now_ms() - self.table.host_seen_at
        for follower in self.followers:
            if (seat := state.seat_of(follower.viewer.player_id)) is not None:
                follower.view_is_outdated |= follower.may_take_over != may_take_over(state, seat, host_away_ms)

    def wake(self, with_a_fire: bool = False) -> None:
        """Wakes the seat that the game waits for, then the other seats, so that no crowd delays a turn or a race."""
        state = self.table.state
        to_move = awaited_seat(state)
        seat_of = {seat.player_id: seat.number for seat in state.people}
        seated = [follower for follower in self.followers if follower.viewer.present_id in seat_of]
        for follower in sorted(seated, key=lambda follower: seat_of[follower.viewer.player_id] != to_move):
            follower.woken.set()
        if with_a_fire and seated:
            self.untold = {each: seat_of[each.viewer.player_id] for each in seated}
            asyncio.get_running_loop().call_soon(self._note_handover)
        _wake_after(_RACERS_HEAD_START if with_a_fire else 0, self.followers.difference(seated))

    @contextmanager
    def keeping_waiting(self, follower: Follower, after: int) -> Iterator[None]:
        """For as long as the server, and not its client, keeps a follower from the events after `after`."""
        self._kept_waiting[follower] = after
        try:
            yield
        finally:
            del self._kept_waiting[follower]
            if follower in self.untold:
                asyncio.get_running_loop().call_soon(self._note_handover)

    def _note_handover(self) -> None:
        """Runs right after the racers' tasks. It waits for no client, or one could gain by reading slowly."""
        told = [each for each in self.untold if self._kept_waiting.get(each, self._fire_seq) >= self._fire_seq]
        if told and (fire_id := _open_fire(self.table.state)):
            latest_first = sorted(told, key=lambda follower: -follower.waiting_since)
            handovers.note(fire_id, {self.untold.pop(each): each.waiting_since for each in latest_first})

    async def update(self, viewer: Viewer, after: int) -> updates.Rendered:
        """The events after `after`."""
        table, missing, public = self.table, self.seq - after, self._public_view()
        events = self._recent[-missing:] if missing <= len(self._recent) else await self._read(after)
        return self._render(table, public, viewer, events)

    def update_without_events(self, follower: Follower) -> updates.Rendered | None:
        """Takes the follower's emotes. A race drops them, and so does their sender's leaving."""
        state, sent, is_outdated = self.table.state, follower.emotes, follower.view_is_outdated
        follower.emotes, follower.view_is_outdated = {}, False
        emotes = tuple(
            updates.ShownEmote(seat.number, sent[seat.joined_seq])
            for seat in state.seats
            if seat.joined_seq in sent and not seat.left and state.phase in EMOTING_PHASES
        )
        if emotes or is_outdated:
            return self._render(self.table, self._public_view(), follower.viewer, [], emotes)
        return None

    def _public_view(self) -> GameView:
        public = self.public[1] or public_view(self.table)
        self.public = self.table, public
        return public

    def _render(
        self,
        table: GameSnapshot,
        public: GameView,
        viewer: Viewer,
        events: list[LoggedEvent],
        emotes: tuple[updates.ShownEmote, ...] = (),
    ) -> updates.Rendered:
        """Spectators who may know the same things, in one language, share one rendering."""
        if table.state.seat_of(viewer.player_id) is not None:
            return updates.render(table, events, viewer, public, emotes)
        now = asyncio.get_running_loop().time()
        if now > self._rendered_until:
            self._rendered, self._rendered_until = {}, now + _KEEP_RENDERED_SECONDS
        link = knows_code(table, viewer) and viewer.base_url
        own = (viewer.player_id in table.state.banned, table.state.is_organiser(viewer.player_id))
        news = events[0].seq if events else emotes
        key = (table.version, news, link, viewer.language, own, reference_for(table, viewer), *awaited(table, viewer))
        if key not in self._rendered:
            self._rendered[key] = updates.render(table, events, viewer, public, emotes)
        return self._rendered[key]

    async def _read(self, after: int) -> list[LoggedEvent]:
        span = after, self.seq
        if span not in self._reads:
            self._reads[span] = asyncio.ensure_future(query(updates.stored_events, self.table, after))
            self._reads[span].add_done_callback(lambda _: self._reads.pop(span))
        return await asyncio.shield(self._reads[span])


def _wake_after(turns: int, followers: set[Follower]) -> None:
    if turns:
        asyncio.get_running_loop().call_soon(_wake_after, turns - 1, followers)
    else:
        for follower in followers:
            follower.woken.set()


def _open_fire(state: State) -> str | None:
    return state.current_fire.id if state.phase is Phase.REACTING else None
