"""Looks at games whose time has come. Celery's tasks and a web process that stands in for it both call these."""

from collections.abc import Sequence

import structlog
from django.db.models import DateTimeField

from games import engine
from games.engine import wakeups
from games.fairness.schedule import next_due
from games.models import Game
from games.rules.commands import NoteClockStep, Order
from games.rules.refusals import Refusal
from games.rules.values import Moment
from games.selectors.snapshots import GameSnapshot
from vatra_service.api.problems import UNAVAILABLE, Problem
from vatra_service.common import clock
from vatra_service.db import database
from vatra_service.db.compiled import CompiledQuery, Parameter

PATIENCE_SECONDS = 0.5  # for the web processes to pass a deadline, before asking to be prompted again
_LOOK_AGAIN_MS = 40
_KEEP_LOOKING_MS = 4000  # then it is an outage, and left to the sweep
_LEFT_TO_CELERY_MS = 3000

log = structlog.get_logger(__name__)

_due = CompiledQuery(
    lambda: (
        Game.objects.unfinished()
        .filter(due_at__lte=Parameter(DateTimeField()))
        .order_by("due_at")
        .values_list("id", "due_at", "deadline")
    )
)


def answer_prompt(game_id: str, due_at: Moment) -> None:
    (result,) = _run([engine.Command(game_id, engine.CheckTimers(insists=True))], PATIENCE_SECONDS)
    now = clock.now_ms()
    due = next_due(result.state, result.wakes) if isinstance(result, GameSnapshot) else None
    waiting = isinstance(result, Problem) and result.kind is UNAVAILABLE
    # Or the prompt came early, or the window is in overtime.
    if (waiting or (due and due.look_at == due_at)) and now - due_at < _KEEP_LOOKING_MS:
        wakeups.prompt(game_id, due_at, not_before=now + _LOOK_AGAIN_MS)


def sweep() -> None:
    """Prompts for the deadlines of the next second, and applies whatever is overdue, deadlines before bots."""
    now, overdue = clock.now_ms(), []
    for game_id, due_at, deadline in _due(clock.to_datetime(now + wakeups.SWEEP_LOOKS_AHEAD_MS)):
        if clock.to_ms(due_at) <= now:
            overdue.append((due_at < deadline, str(game_id)))
        elif due_at >= deadline:
            wakeups.prompt(str(game_id), clock.to_ms(due_at))
    tell_each([game_id for _, game_id in sorted(overdue, key=lambda each: each[0])], engine.CheckTimers())


def sweep_up_after_celery() -> None:
    """For a worker that is alive but applies nothing, as when its clock is off or it is far behind."""
    long_ago = clock.to_datetime(clock.now_ms() - _LEFT_TO_CELERY_MS)
    tell_each([str(game_id) for game_id, _, _ in _due(long_ago)], engine.CheckTimers())


def restart_every_wait(**signal: object) -> None:
    game_ids = Game.objects.unfinished().values_list("id", flat=True)
    tell_each([str(game_id) for game_id in game_ids], NoteClockStep())


def tell_each(game_ids: Sequence[str], what: Order | engine.CheckTimers) -> None:
    for start in range(0, len(game_ids), engine.AT_ONCE):
        _run([engine.Command(game_id, what) for game_id in game_ids[start : start + engine.AT_ONCE]])


def _run(commands: list[engine.Command], patience_seconds: float = 0) -> list[GameSnapshot | Exception]:
    results = engine.run_all(commands, patience_seconds)
    for command, result in zip(commands, results, strict=True):
        if isinstance(result, database.UNREACHABLE):
            raise result
        if isinstance(result, Exception) and not isinstance(result, Problem | Refusal):
            log.error("game_stuck", game_id=command.game_id, exc_info=result)  # and the other games go on
    return results
