"""One caller's dealings with one game. REST and the socket both come through here, and so refuse alike."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any, NamedTuple

import msgspec

from games import engine
from games.api import idempotency
from games.engine.commands import Key
from games.live.followers import Follower
from games.rules.commands import Move, Order
from games.rules.legal import as_organiser, seat_for
from games.rules.refusals import Refusal, Why
from games.selectors import access, snapshots
from games.selectors.access import Viewer
from games.selectors.snapshots import GameSnapshot
from games.services import presence
from players import rates
from players.problems import members_only
from players.tokens import Bearer
from vatra_service.api.handoff import arrival, kept_waiting_since
from vatra_service.api.inputs import Body
from vatra_service.api.problems import Problem
from vatra_service.api.validating import validated
from vatra_service.common.rates import address_in


class Visit(NamedTuple):
    bearer: Bearer | None
    viewer: Viewer
    environ: dict[str, Any]
    game_id: str = ""

    @property
    def player_id(self) -> str:
        assert self.viewer.player_id is not None
        return self.viewer.player_id

    def table(self) -> GameSnapshot:
        table, viewer = snapshots.find(self.game_id), self.viewer
        if self.bearer and self.bearer.shut_out and not (table and access.is_playing(table, self.player_id)):
            raise members_only()
        if viewer.code and not (table and table.state.involves(viewer.player_id)):
            self.count_guess(right=table is not None and access.knows_code(table, viewer))
        return access.require_sight(table, viewer)

    def table_to_read(self) -> GameSnapshot:
        table = self.table()
        presence.note_reader(table, self.viewer.present_id)
        return table

    def table_for(self, move: type[Move]) -> GameSnapshot:
        table = self.table()
        if not as_organiser(table.state, self.player_id, move):
            seat_for(table.state, self.player_id, move)
        return table

    def follower(self) -> Follower:
        digest, revocations = (self.bearer.digest, self.bearer.player.revocations) if self.bearer else (None, 0)
        return Follower(self.viewer, digest, address_in(self.environ), kept_waiting_since(self.environ), revocations)

    def make(self, move: type[Move], form: type[Body], body: Any, key: Key | None) -> GameSnapshot:
        """Makes the move whose fields are the body's."""
        try:
            wanted = move(**validated(form, body))
        except Problem:
            self.table_for(move)
            raise
        return self.play(wanted, key)

    def play(self, move: Move | Order, key: Key | None = None) -> GameSnapshot:
        try:
            return engine.run(engine.Command(self.game_id, move, self.player_id, arrival(self.environ), key))
        except (Refusal, Problem) as obstacle:
            if isinstance(obstacle, Problem) or obstacle.why is Why.NOT_SEATED:
                self.table()  # an outsider must not learn that a private game exists
            raise

    def key(self, key: str | None, path: str, body: Any) -> Key | None:
        if key is None:
            return None
        request = msgspec.json.encode([path.lower(), body], order="sorted")
        return Key(self.player_id, self.game_id, key, sha256(request).hexdigest())

    def once(self, key: Key | None, perform: Callable[[Key | None], GameSnapshot]) -> idempotency.Outcome:
        table, replayed = idempotency.once(key, lambda: perform(key))
        return idempotency.Outcome(engine.await_verdict(table), replayed)

    def count_guess(self, right: bool) -> None:
        rates.count_guess(self.viewer.player_id, address_in(self.environ), right)
