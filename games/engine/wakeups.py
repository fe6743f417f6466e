"""Asks for a game to be looked at. A prompt may come late, twice or never: `due_at` in the database is the truth."""

from collections.abc import Callable
from typing import NamedTuple

from celery import current_app

from games.fairness.schedule import HEARTBEAT_LAG_MS, Due
from games.rules.clocks import everyone_has_slammed
from games.rules.state import Phase, State
from games.rules.values import Moment
from vatra_service.common import clock, redis

LOOK_TASK = "games.look"
SWEEP_LOOKS_AHEAD_MS = 1200


class Prompt(NamedTuple):
    game_id: str
    due_at: Moment
    not_before: Moment
    for_a_bot: bool


stand_in: Callable[[Prompt], object] | None = None  # while this process, and not Celery, runs the timers
bots_timer: Callable[[Prompt], object] | None = None  # in a worker, which need not send itself a task


def prompt(game_id: str, due_at: Moment, not_before: Moment = 0, for_a_bot: bool = False) -> None:
    not_before = max(due_at, not_before)
    if take := stand_in or (bots_timer if for_a_bot else None):
        take(Prompt(game_id, due_at, not_before, for_a_bot))
    else:
        eta = clock.to_datetime(not_before)
        arguments = (game_id, due_at, for_a_bot)
        redis.attempt(lambda _: current_app.send_task(LOOK_TASK, arguments, eta=eta, ignore_result=True))


def cannot_wait_for_the_sweep(state: State, due: Due) -> bool:
    """The sweep prompts for a deadline shortly before it, so a wait that ends sooner, as most do, costs no task."""
    if due.waking is not None:
        return True
    if everyone_has_slammed(state):
        return due.look_at <= due.at + HEARTBEAT_LAG_MS
    return state.phase in (Phase.REACTING, Phase.PAUSED) and due.look_at < clock.now_ms() + 2 * SWEEP_LOOKS_AHEAD_MS
