import asyncio
from dataclasses import dataclass, field

from games.rules.clocks import awaited_seat
from games.rules.events import Entry
from games.selectors import updates
from games.selectors.access import Viewer, knows_code
from games.selectors.tables import Table
from games.selectors.views import GameView, public_view
from vatra_service.server.lanes import Lane

_KEPT_ENTRIES = 64
_KEEP_RENDERED_SECONDS = 0.25  # an update states the server's time

database = Lane("followers", threads=1, start_within=3, finish_within=5)


@dataclass(eq=False)
class Follower:
    viewer: Viewer
    token_digest: str | None
    address: str = ""
    shut_out: bool = False
    stirred: asyncio.Event = field(default_factory=asyncio.Event)


class Feed:
    """One game's latest news in one process. Followers pull from it, so a slow one has no queue to grow."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.followers: set[Follower] = set()
        self._recent: list[Entry] = []  # without gaps, ending at the table's seq
        self._public: GameView | None = None
        self._reads: dict[int, asyncio.Future[list[Entry]]] = {}
        self._rendered: dict[tuple[object, ...], updates.Rendered] = {}
        self._rendered_until = 0.0

    @property
    def seq(self) -> int:
        return self.table.state.seq

    def hear(self, table: Table, entries: list[Entry]) -> None:
        if table.state.seq <= self.seq:
            return
        follows_on = bool(entries) and entries[0].seq == self.seq + 1
        self._recent = [*self._recent, *entries][-_KEPT_ENTRIES:] if follows_on else entries
        self.table, self._public = table, None
        self._reads, self._rendered = {}, {}
        self.stir()

    def stir(self) -> None:
        """Wakes the seat that the game waits for, then the other seats, so that no crowd delays a turn or a race."""
        state = self.table.state
        awaited = awaited_seat(state)
        ranks = {seat.player_id: 0 if seat.number == awaited else 1 for seat in state.people}
        for follower in sorted(self.followers, key=lambda follower: ranks.get(follower.viewer.player_id, 2)):
            follower.stirred.set()

    async def update(self, viewer: Viewer, after: int) -> updates.Rendered:
        """The events after `after`. Viewers who may know the same things share one rendering."""
        table = self.table
        public = self._public = self._public or public_view(table)
        missing = self.seq - after
        entries = self._recent[-missing:] if missing <= len(self._recent) else await self._read(after)
        now = asyncio.get_running_loop().time()
        if now > self._rendered_until:
            self._rendered, self._rendered_until = {}, now + _KEEP_RENDERED_SECONDS
        seat = table.state.seat_of(viewer.player_id)
        key = (table.version, after, seat, knows_code(table, viewer) and viewer.base_url)
        if key not in self._rendered:
            self._rendered[key] = updates.render(table, entries, viewer, public)
        return self._rendered[key]

    async def _read(self, after: int) -> list[Entry]:
        reads = self._reads
        if after not in reads:
            reads[after] = asyncio.ensure_future(database.run(updates.stored_entries, self.table, after))
            reads[after].add_done_callback(lambda _: reads.pop(after))
        return await asyncio.shield(reads[after])
