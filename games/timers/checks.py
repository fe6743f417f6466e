"""Has the engine check the games whose time has come. Celery's worker and a web process both call these."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial

import structlog
from django.db.models import DateTimeField

from games import engine
from games.engine.drafts import Draft
from games.fairness.schedule import HEARTBEAT_LAG_MS, Due, next_due
from games.models import Game
from games.rules.clocks import everyone_has_slammed
from games.rules.commands import NoteClockStep
from games.rules.refusals import Refusal
from games.rules.state import Phase, State
from games.selectors.snapshots import GameSnapshot
from games.timers.scheduler import Wakeup, schedule_wakeup
from vatra_service.api.problems import Problem
from vatra_service.common import clock
from vatra_service.common.queues import Busy
from vatra_service.db import database
from vatra_service.db.compiled import CompiledQuery, Parameter

PATIENCE_SECONDS = 0.5  # for the web processes to pass a deadline, before another wakeup is scheduled
_SWEEP_AHEAD_MS = 1200
_CHECK_AGAIN_MS = 40
_KEEP_CHECKING_MS = 4000  # any later it is an outage, and is left to the sweep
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


def schedule_next(drafts: Sequence[Draft], **signal: object) -> None:
    """Receives the engine's `committed` signal."""
    for draft in drafts:
        if (due := draft.due) and due != draft.due_before and _cannot_wait_for_the_sweep(draft.table.state, due):
            schedule_wakeup(Wakeup(draft.table.id, due.check_at, for_a_bot=due.waking is not None))


def wake(wakeups: Sequence[Wakeup]) -> None:
    commands = [
        engine.Command(each.game_id, engine.CheckTimers(waits_for_ruling=True, for_a_bot=each.for_a_bot))
        for each in wakeups
    ]
    for wakeup, future in zip(wakeups, engine.submit_all(commands, PATIENCE_SECONDS), strict=True):
        future.add_done_callback(partial(_after_waking, wakeup))


def sweep() -> None:
    """Schedules the deadlines of the next second, and applies whatever is overdue."""
    now, overdue = clock.now_ms(), []
    for game_id, due_at, deadline in _due(clock.to_datetime(now + _SWEEP_AHEAD_MS)):
        if clock.to_ms(due_at) <= now:
            overdue.append(engine.Command(str(game_id), engine.CheckTimers(for_a_bot=due_at < deadline)))
        elif due_at >= deadline:
            schedule_wakeup(Wakeup(str(game_id), clock.to_ms(due_at)))
    _submit(overdue)


def sweep_up_after_celery() -> None:
    """For a worker that is alive but applies nothing, as when its clock is off or it is far behind."""
    long_ago = clock.to_datetime(clock.now_ms() - _LEFT_TO_CELERY_MS)
    _submit([engine.Command(str(game_id), engine.CheckTimers()) for game_id, _, _ in _due(long_ago)])


def restart_every_wait(**signal: object) -> None:
    """Receives `clock_stepped`, and has stored every game's change when it returns."""
    game_ids = [str(game_id) for game_id in Game.objects.unfinished().values_list("id", flat=True)]
    for start in range(0, len(game_ids), engine.AT_ONCE):
        commands = [engine.Command(game_id, NoteClockStep()) for game_id in game_ids[start : start + engine.AT_ONCE]]
        for command, result in zip(commands, engine.run_all(commands, patience_seconds=0), strict=True):
            if isinstance(result, database.UNREACHABLE) and not isinstance(result, engine.GameBusy):
                raise result
            if isinstance(result, BaseException):
                _log_failure(command.game_id, result)


def _cannot_wait_for_the_sweep(state: State, due: Due) -> bool:
    """The sweep schedules a deadline shortly before it. So a wait that ends early, as most do, costs no wakeup."""
    if due.waking is not None:
        return True
    if everyone_has_slammed(state):
        return due.check_at <= due.at + HEARTBEAT_LAG_MS
    return state.phase in (Phase.REACTING, Phase.PAUSED) and due.check_at < clock.now_ms() + 2 * _SWEEP_AHEAD_MS


def _after_waking(wakeup: Wakeup, future: Future[GameSnapshot]) -> None:
    if error := future.exception():
        _log_failure(wakeup.game_id, error)
        still_due = isinstance(error, engine.GameBusy)
    else:  # the wakeup came early, or the window is in overtime
        due = next_due(future.result().state, future.result().wakes)
        still_due = due is not None and due.check_at == wakeup.due_at
    now = clock.now_ms()
    if still_due and now - wakeup.due_at < _KEEP_CHECKING_MS:
        schedule_wakeup(wakeup, not_before=now + _CHECK_AGAIN_MS)


def _submit(commands: list[engine.Command]) -> None:
    def note(game_id: str, future: Future[GameSnapshot]) -> None:
        if error := future.exception():
            _log_failure(game_id, error)

    for command, future in zip(commands, engine.submit_all(commands, patience_seconds=0), strict=True):
        future.add_done_callback(partial(note, command.game_id))


def _log_failure(game_id: str, error: BaseException) -> None:
    """The next sweep finds the game again, and the other games go on."""
    if isinstance(error, engine.GameBusy | engine.NoSuchGame | Busy | Refusal | Problem):
        return
    if isinstance(error, database.UNREACHABLE):
        log.warning("database_unavailable", chore="timers", cause=str(error).partition("\n")[0])
    else:
        log.error("game_stuck", game_id=game_id, exc_info=error)
