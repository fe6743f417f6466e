from collections.abc import Iterator
from contextlib import contextmanager

from celery import shared_task

from games.engine.wakeups import LOOK_TASK
from games.live import handovers, installation
from games.services import cleanup
from games.timers import heartbeats, looking
from vatra_service.common import database
from vatra_service.common.chores import chore

_SILENT_CONNECTION_SECONDS = 10


@shared_task(name=LOOK_TASK)
def look(game_id: str, due_at: int) -> None:
    """Closes a reaction window, times a turn out, moves a bot or ends a pause."""
    with _on_games("look"):
        if heartbeats.web_is_alive():  # or bots would play on while people cannot
            looking.answer_prompt(game_id, due_at)


@shared_task(name="games.sweep")
def sweep() -> None:
    """Prompts for the coming deadlines, and finds whatever lost its prompt."""
    with _on_games("sweep"):
        heartbeats.beat_for_celery()
        installation.look_up()
        if heartbeats.web_is_alive():
            looking.sweep()


@shared_task(name="games.clean_up")
def clean_up() -> None:
    with chore("clean_up"):
        cleanup.clean_up()


@contextmanager
def _on_games(name: str) -> Iterator[None]:
    with chore(name), database.cut_off_after(_SILENT_CONNECTION_SECONDS):
        yield
        handovers.save()  # of a bot's Fire
