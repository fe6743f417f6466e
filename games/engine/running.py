"""The ways into the engine. A command whose game has moved on, or is locked, is queued again."""

import itertools
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress

import structlog
from django.db import Error
from django.utils.translation import gettext_lazy
from msgspec.structs import replace

from games.engine import batches
from games.engine.batches import Again, Result
from games.engine.commands import CheckTimers, Command, Key, Opening
from games.fairness.schedule import next_due
from games.models import formats
from games.rules.clocks import everyone_has_slammed
from games.rules.commands import Move, Order
from games.rules.refusals import Refusal
from games.selectors.snapshots import GameSnapshot
from vatra_service.api.problems import UNAVAILABLE, Problem
from vatra_service.common import batching, clock

AT_ONCE = 32  # of many games, so that no commit is long
PATIENCE_SECONDS = 3.5
VERDICT_PATIENCE_SECONDS = 1
_QUICK_ATTEMPTS = 3  # a miss is usually a state that was remembered for too long
_PAUSE_SECONDS = 0.03
_BUSY = gettext_lazy("This game is busy. Try again, with the same Idempotency-Key.")

log = structlog.get_logger(__name__)


def play(game_id: str, player_id: str, move: Move, key: Key | None = None) -> GameSnapshot:
    return run(Command(game_id, move, player_id, key=key))


def order(game_id: str, what: Order, key: Key | None = None) -> GameSnapshot:
    return run(Command(game_id, what, key=key))


def tell_all(game_ids: Sequence[str], what: Move | Order, player_id: str | None = None) -> int:
    """Returns how many games took the command. Those that refuse it, or cannot be read, do not hold up the rest."""
    taken = 0
    for start in range(0, len(game_ids), AT_ONCE):
        commands = [Command(game_id, what, player_id) for game_id in game_ids[start : start + AT_ONCE]]
        for command, result in zip(commands, run_all(commands), strict=True):
            if isinstance(result, formats.UNREADABLE):
                log.warning("unreadable_game_skipped", game_id=command.game_id)
            elif isinstance(result, Exception) and not isinstance(result, Refusal):
                raise result
            taken += isinstance(result, GameSnapshot)
    return taken


def catch_up(table: GameSnapshot) -> GameSnapshot:
    due = next_due(table.state, table.wakes)
    return run(Command(table.id, CheckTimers())) if due and due.at <= clock.now_ms() else table


def await_verdict(table: GameSnapshot) -> GameSnapshot:
    """The last slam is stored by now, and is answered without the verdict if that is long in coming."""
    if everyone_has_slammed(table.state):
        batching.pause(_PAUSE_SECONDS)
        with suppress(Problem, Error):
            return run(Command(table.id, CheckTimers(insists=True)), VERDICT_PATIENCE_SECONDS)
    return table


def open_table(opening: Opening, key: Key | None = None) -> GameSnapshot:
    return run(Command(str(uuid.uuid4()), opening, key=key))


def run(command: Command, patience_seconds: float | None = None) -> GameSnapshot:
    (result,) = run_all([command], patience_seconds)
    if isinstance(result, Exception):
        raise result
    return result


def run_all(commands: Sequence[Command], patience_seconds: float | None = None) -> list[GameSnapshot | Exception]:
    """Each command's game as it is afterwards, or what stood in the command's way."""
    give_up_at = time.monotonic() + (PATIENCE_SECONDS if patience_seconds is None else patience_seconds)
    results: list[Result] = [Again.AT_ONCE] * len(commands)
    for attempt in itertools.count(1):
        places = [place for place, result in enumerate(results) if isinstance(result, Again)]
        for place, result in zip(places, _together([commands[place] for place in places]), strict=True):
            results[place] = result
        waiting = {result for result in results if isinstance(result, Again)}
        if Again.AT_ONCE in waiting:
            commands = [replace(command, bypass_cache=True) for command in commands]
            if attempt < _QUICK_ATTEMPTS:
                continue
        if not waiting or time.monotonic() >= give_up_at:
            break
        batching.pause(_PAUSE_SECONDS)
    return [UNAVAILABLE(_BUSY) if isinstance(result, Again) else result for result in results]


@batching.Batched
def _together(lists: list[list[Command]]) -> list[list[Result]]:
    results = iter(batches.attempt([command for commands in lists for command in commands]))
    return [[next(results) for _ in commands] for commands in lists]
