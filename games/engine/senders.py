"""The API accepts a move whose token it checked earlier. Here the engine makes sure that the token is still good."""

from collections.abc import Collection, Sequence

from games.engine.commands import Command
from games.rules.state import IN_PLAY
from games.selectors.snapshots import GameSnapshot
from players import tokens


class Senders:
    """Checks the tokens of one batch's commands, with one query at most."""

    def __init__(self, commands: Sequence[Command]) -> None:
        self._digests = {command.token.digest for command in commands if command.token}
        self._admitted: Collection[str] | None = None

    def may_still_send(self, command: Command, table: GameSnapshot) -> bool:
        if command.token is None:
            return True
        name = table.names.get(command.player_id or "")  # which a player lacks who has joined in this very batch
        if name and table.state.phase in IN_PLAY and table.state.seat_of(command.player_id) is not None:
            # A revocation makes the next write to such a game read its players again, so this needs no query.
            return name.revocations <= command.token.revocations
        if self._admitted is None:
            self._admitted = [each.digest for each in tokens.still_valid(self._digests).values() if not each.shut_out]
        return command.token.digest in self._admitted
