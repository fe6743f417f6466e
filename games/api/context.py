"""Who is asking, and about which game. REST and the socket both build one of these, and so refuse alike."""

from typing import Any, NamedTuple, Self

from games.api import idempotency
from games.engine import Command, Key
from games.engine.commands import CheckedToken
from games.live.followers import Follower
from games.rules.commands import Move, Order
from games.rules.legal import as_organiser, seat_for
from games.selectors import access, snapshots
from games.selectors.access import Viewer
from games.selectors.snapshots import GameSnapshot
from games.services import presence
from players import rates
from players.api.authentication import check_token
from players.problems import members_only
from players.tokens import Bearer


class RequestContext(NamedTuple):
    bearer: Bearer | None
    viewer: Viewer
    address: str
    arrived_at: int  # a move is judged as of then, and a follower is forgiven the wait since then
    game_id: str = ""
    engine_checks_token: bool = False  # `bearer` is from an earlier request, so its token may have been revoked since

    @property
    def player_id(self) -> str:
        assert self.viewer.player_id is not None
        return self.viewer.player_id

    @property
    def revocations(self) -> int:
        return self.bearer.player.revocations if self.bearer else 0

    def signed_in_as(self, bearer: Bearer) -> Self:
        return self._replace(bearer=bearer, viewer=self.viewer.signed_in_as(bearer))

    def with_token_checked(self) -> Self:
        """Raises if the token has ended."""
        if not (self.bearer and self.engine_checks_token):
            return self
        return self.signed_in_as(check_token(self.bearer.digest, self.address))._replace(engine_checks_token=False)

    def table(self) -> GameSnapshot:
        """Reads the game, if the caller may see it."""
        return self._require_sight(snapshots.find(self.game_id))

    def table_to_watch(self) -> tuple[GameSnapshot, Self]:
        """The same for a read, which the game's circle may allow too. Answer with the context that this returns."""
        table = snapshots.find(self.game_id)
        context = self._replace(viewer=access.with_their_circle(table, self.viewer))
        return context._require_sight(table), context

    def table_to_read(self) -> tuple[GameSnapshot, Self]:
        """The same for a read that shows the caller to be at the table."""
        table, context = self.table_to_watch()
        presence.note_reader(table, self.viewer.present_id)
        return table, context

    def _require_sight(self, table: GameSnapshot | None) -> GameSnapshot:
        viewer = self.viewer
        if self.bearer and self.bearer.shut_out and not (table and access.is_playing(table, self.player_id)):
            raise members_only()
        if viewer.code and not (table and table.state.involves(viewer.player_id)):
            self.count_guess(right=table is not None and access.knows_code(table, viewer))
        return access.require_sight(table, viewer)

    def table_for(self, move: type[Move]) -> GameSnapshot:
        """Reads the game, if the caller has the seat or the role for such a move."""
        table = self.table()
        if not as_organiser(table.state, self.player_id, move):
            seat_for(table.state, self.player_id, move)
        return table

    def follower(self) -> Follower:
        digest = self.bearer.digest if self.bearer else None
        return Follower(self.viewer, digest, self.address, self.arrived_at, self.revocations)

    def command(self, what: Move | Order, key: Key | None = None) -> Command:
        token = CheckedToken(self.bearer.digest, self.revocations) if self.bearer and self.engine_checks_token else None
        return Command(self.game_id, what, self.player_id, self.arrived_at, key, token, awaits_verdict=True)

    def key(self, key: str | None, path: str, body: Any) -> Key | None:
        if key is None:
            return None
        return Key(self.player_id, self.game_id, key, idempotency.fingerprint(path, body))

    def count_call(self) -> None:
        rates.count_call(self.viewer.player_id, self.address)

    def count_guess(self, right: bool) -> None:
        rates.count_guess(self.viewer.player_id, self.address, right)
