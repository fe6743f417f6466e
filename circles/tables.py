"""The circle's open table, whoever asks for it first."""

from contextlib import suppress

from circles import selectors
from circles.models import Circle, MemberStatus
from games import engine
from games.engine.commands import Key
from games.rules.events import TableOpened
from games.rules.options import Setup, Visibility
from games.rules.refusals import Refusal
from games.rules.state import Phase
from games.selectors.snapshots import GameSnapshot
from games.services import lobby, locking, terms
from players.models import Player


def seat(circle: Circle, player: Player, key: Key | None = None) -> GameSnapshot:
    """The caller has locked the player and the circle, or two who find no table would each open one."""
    locking.lock_games(lambda: [table.id for table in _lobbies(circle)])
    player_id, lobbies = str(player.pk), map(engine.catch_up, _lobbies(circle))
    for table in sorted(lobbies, key=lambda table: table.state.seat_of(player_id) is None):
        if table.state.phase is Phase.LOBBY:
            with suppress(Refusal):  # it is full, or its host has banned this player
                return engine.run(lobby.joining(table.id, player, key))
    new_terms = terms.renewed_or_default(circle.terms)
    setup = Setup(Visibility.PRIVATE, circle.game_options, str((new_terms or circle.terms).pk))
    banned = circle.members.filter(status=MemberStatus.BANNED).values_list("player", flat=True)
    opened = TableOpened(player_id, setup, tuple(map(str, banned)), agreed=False)  # a leader set these terms
    return engine.open_table(engine.Opening(opened, new_terms=new_terms, circle=str(circle.pk)), key)


def _lobbies(circle: Circle) -> list[GameSnapshot]:
    return [table for table in selectors.open_tables([circle.pk])[str(circle.pk)] if table.state.phase is Phase.LOBBY]
