"""The games that this process last stored or got news of. Any may be outdated, so the write checks its stamp."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from games.rules.state import OVER, PunishmentStatus
from games.selectors.snapshots import GameSnapshot

_MOST = 2048


class _Cached(NamedTuple):
    seq: int
    read: Callable[[], GameSnapshot]  # most of what other processes tell is never needed, and so never decoded


games: dict[str, _Cached] = {}  # longest unchanged first
_lock = threading.Lock()


def put(table: GameSnapshot) -> None:
    put_undecoded(table.id, table.state.seq, lambda: table)


def put_undecoded(game_id: str, seq: int, read: Callable[[], GameSnapshot]) -> None:
    with _lock:
        known = games.pop(game_id, None)
        games[game_id] = known if known and known.seq > seq else _Cached(seq, read)
        if len(games) > _MOST:
            del games[next(iter(games))]


def get(game_id: str) -> GameSnapshot | None:
    cached = games.get(game_id)
    table = cached.read() if cached else None
    return table if table and _hears_of_renames(table) else None


def delete(game_id: str) -> None:
    with _lock:
        games.pop(game_id, None)


def _hears_of_renames(table: GameSnapshot) -> bool:
    """A rename writes only to these games. Any other could keep an old name in the cache unnoticed."""
    punishment = table.state.punishment
    return table.state.phase not in OVER or (punishment is not None and punishment.status is PunishmentStatus.OWED)
