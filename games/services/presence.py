"""Notes that a host is at their lobby, which keeps the others from taking it over."""

from collections.abc import Iterable
from concurrent.futures import Future

import structlog

from games import engine
from games.rules.commands import NoteHost
from games.rules.refusals import Refusal
from games.rules.state import Phase
from games.selectors.snapshots import GameSnapshot
from vatra_service.common import clock
from vatra_service.common.queues import Busy
from vatra_service.db.database import UNREACHABLE

_EXACT_TO_MS = 1000

log = structlog.get_logger(__name__)


def is_hosted_by(table: GameSnapshot, player_id: str | None) -> bool:
    state = table.state
    return state.phase is Phase.LOBBY and state.host is not None and state.seat_of(player_id) == state.host


def note_reader(table: GameSnapshot, player_id: str | None) -> None:
    if is_hosted_by(table, player_id) and clock.now_ms() - table.host_seen_at >= _EXACT_TO_MS:
        note_hosts([table.id])


def note_hosts(game_ids: Iterable[str]) -> None:
    """Waits for nothing. A note that fails is made again at the host's next read."""
    for future in engine.submit_all([engine.Command(game_id, NoteHost()) for game_id in game_ids]):
        future.add_done_callback(_log_failure)


def _log_failure(future: Future[GameSnapshot]) -> None:
    error = future.exception()
    if error and not isinstance(error, (Refusal, Busy, *UNREACHABLE)):
        log.error("chore_failed", chore="note_hosts", exc_info=error)
