"""The games that this process last stored or heard of. Any may be wrong, so the engine's write checks its stamp."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from games.rules.state import OVER, PunishmentStatus
from games.selectors.snapshots import GameSnapshot

_MOST = 2048


class _Memory(NamedTuple):
    seq: int
    read: Callable[[], GameSnapshot]  # most of what other processes tell is never needed, and so never decoded


games: dict[str, _Memory] = {}  # longest unchanged first
_lock = threading.Lock()


def keep(table: GameSnapshot) -> None:
    keep_unread(table.id, table.state.seq, lambda: table)


def keep_unread(game_id: str, seq: int, read: Callable[[], GameSnapshot]) -> None:
    with _lock:
        known = games.pop(game_id, None)
        games[game_id] = known if known and known.seq > seq else _Memory(seq, read)
        if len(games) > _MOST:
            del games[next(iter(games))]


def recall(game_id: str) -> GameSnapshot | None:
    memory = games.get(game_id)
    table = memory.read() if memory else None
    return table if table and _hears_of_renames(table) else None


def forget(game_id: str) -> None:
    with _lock:
        games.pop(game_id, None)


def _hears_of_renames(table: GameSnapshot) -> bool:
    punishment = table.state.punishment
    return table.state.phase not in OVER or (punishment is not None and punishment.status is PunishmentStatus.OWED)
