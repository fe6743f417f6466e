import threading
from functools import partial

from celery import shared_task
from celery.signals import worker_ready

from games.engine import wakeups
from games.fairness import handovers, heartbeats
from games.live import installation
from games.services import cleanup
from games.timers import looking
from vatra_service.common import clock
from vatra_service.common.batching import Batched
from vatra_service.common.pools import Pool
from vatra_service.db import database
from vatra_service.db.chores import chore
from vatra_service.server.lanes import BatchLane
from vatra_service.server.queues import Priority

_SILENT_CONNECTION_SECONDS = 10

# Celery's own threads go by order of arrival, and would keep a window waiting behind bots.
_looks = BatchLane("looks", start_within=4, finish_within=4, room=1000)
_for_sweeps, for_chores = Pool(1), Pool(1)  # or each of those threads would keep a connection


@shared_task(name=wakeups.LOOK_TASK)
def look(game_id: str, due_at: int, for_a_bot: bool = False) -> None:
    """Closes a reaction window, times a turn out, moves a bot or ends a pause."""
    priority = Priority.BOTS if for_a_bot else Priority.DEADLINES
    _looks.run_later(partial(look_now, game_id, due_at), priority, caller=game_id)


@worker_ready.connect
def keep_bots_here(**signal: object) -> None:
    """Sending a task costs more than a bot's move, so one bot's prompt for the next stays in the worker."""
    wakeups.bots_timer = _set_timer


def _set_timer(prompt: wakeups.Prompt) -> None:
    seconds = (prompt.not_before + 1 - clock.now_ms()) / 1000
    timer = threading.Timer(seconds, look.run, (prompt.game_id, prompt.due_at, True))
    timer.daemon = True
    timer.start()


def look_now(game_id: str, due_at: int) -> None:
    with chore("look"):
        if _web_is_alive(None):  # or bots would play on while people cannot
            looking.answer_prompt(game_id, due_at)
            handovers.save()  # of a bot's Fire


@shared_task(name="games.sweep")
def sweep() -> None:
    """Prompts for the coming deadlines, and finds whatever lost its prompt."""
    with _for_sweeps.lending(), chore("sweep"), database.cut_off_after(_SILENT_CONNECTION_SECONDS):
        heartbeats.beat_for_celery()
        installation.look_up()
        if heartbeats.web_is_alive():
            looking.sweep()
            handovers.save()


@shared_task(name="games.clean_up")
def clean_up() -> None:
    with for_chores.lending(), chore("clean_up"):
        cleanup.clean_up()


@Batched
def _web_is_alive(askers: list[None]) -> list[bool]:
    return [heartbeats.web_is_alive()] * len(askers)
