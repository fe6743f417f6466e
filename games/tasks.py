from celery import shared_task

from games.services import timers
from games.services.prompts import LOOK_TASK
from vatra_service.common.database import drop_broken_connection


@shared_task(name=LOOK_TASK)
def look(game_id: str, due_at: int) -> None:
    """Closes a reaction window, moves a bot or ends a pause."""
    drop_broken_connection()
    timers.answer_prompt(game_id, due_at)


@shared_task(name="games.sweep")
def sweep() -> None:
    """Finds the long waits, and any short one whose prompt was lost."""
    drop_broken_connection()
    timers.sweep_for_celery()
