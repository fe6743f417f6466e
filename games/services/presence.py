"""Notes that a host is at their lobby, which keeps the others from taking it over."""

from collections.abc import Iterable

from games import engine
from games.rules.commands import NoteHost
from games.rules.state import Phase
from games.selectors.snapshots import GameSnapshot
from vatra_service.common import clock
from vatra_service.db.chores import chore

_EXACT_TO_MS = 1000


def is_hosted_by(table: GameSnapshot, player_id: str | None) -> bool:
    state = table.state
    return state.phase is Phase.LOBBY and state.host is not None and state.seat_of(player_id) == state.host


def note_reader(table: GameSnapshot, player_id: str | None) -> None:
    if is_hosted_by(table, player_id) and clock.now_ms() - table.host_seen_at >= _EXACT_TO_MS:
        note_hosts([table.id])


def note_hosts(game_ids: Iterable[str]) -> None:
    with chore("note_hosts"):
        engine.tell_all(list(game_ids), NoteHost())
