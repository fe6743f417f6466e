"""The ways into the engine. `submit` gives a future, and the rest wait for the result."""

import uuid
from collections.abc import Sequence
from concurrent.futures import Future

import structlog
from django.db import connection

from games.engine import jobs
from games.engine.commands import CheckTimers, Command, Key, Opening
from games.engine.jobs import Job
from games.engine.writer import writer
from games.fairness.schedule import next_due
from games.models import formats
from games.rules.commands import Move, Order
from games.rules.refusals import Refusal
from games.selectors.snapshots import GameSnapshot
from vatra_service.common import clock

AT_ONCE = 32  # of many games, so that no commit is long

log = structlog.get_logger(__name__)


def submit(command: Command) -> Future[GameSnapshot]:
    """The future has the game as it is once the command is committed, or what stood in the command's way."""
    return submit_all([command])[0]


def submit_all(commands: Sequence[Command], patience_seconds: float | None = None) -> list[Future[GameSnapshot]]:
    """A process without a writer, such as a management command, runs them before this returns."""
    submitted = [Job(command, patience_seconds) for command in commands]
    if writer.is_running:
        for job in submitted:
            writer.put(job)
    else:
        jobs.run_here(submitted)
    return [job.future for job in submitted]


def run_all(commands: Sequence[Command], patience_seconds: float | None = None) -> list[GameSnapshot | BaseException]:
    """Inside a caller's transaction the commands run on the caller's own connection, and so commit with the rest."""
    if connection.in_atomic_block or writer.is_in_a_batch_here:
        jobs.run_here(own := [Job(command, patience_seconds) for command in commands])
        futures = [job.future for job in own]
    else:
        futures = submit_all(commands, patience_seconds)
    return [future.exception() or future.result() for future in futures]


def run(command: Command) -> GameSnapshot:
    (result,) = run_all([command])
    if isinstance(result, BaseException):
        raise result
    return result


def play(game_id: str, player_id: str, move: Move, key: Key | None = None) -> GameSnapshot:
    return run(Command(game_id, move, player_id, key=key))


def order(game_id: str, what: Order, key: Key | None = None) -> GameSnapshot:
    return run(Command(game_id, what, key=key))


def open_table(opening: Opening, key: Key | None = None) -> GameSnapshot:
    return run(Command(str(uuid.uuid4()), opening, key=key))


def catch_up(table: GameSnapshot) -> GameSnapshot:
    """Applies whatever is due in the game."""
    due = next_due(table.state, table.wakes)
    return run(Command(table.id, CheckTimers())) if due and due.at <= clock.now_ms() else table


def tell_all(game_ids: Sequence[str], what: Move | Order, player_id: str | None = None) -> int:
    """Returns how many games took the command. Those that refuse it, or cannot be read, do not hold up the rest.

    In a caller's transaction they are one batch, so the statistics of those that end are locked in one sorted step.
    It skips the cache, as a game whose cached state is old would be stored in a second batch.
    """
    taken, together = 0, connection.in_atomic_block
    size = max(len(game_ids), 1) if together else AT_ONCE
    for start in range(0, len(game_ids), size):
        commands = [Command(each, what, player_id, bypass_cache=together) for each in game_ids[start : start + size]]
        for command, result in zip(commands, run_all(commands), strict=True):
            if isinstance(result, formats.UNREADABLE):
                log.warning("unreadable_game_skipped", game_id=command.game_id)
            elif isinstance(result, BaseException) and not isinstance(result, Refusal):
                raise result
            taken += isinstance(result, GameSnapshot)
    return taken
