from celery import shared_task

from games.engine.wakeups import LOOK_TASK
from games.services import cleanup
from games.timers import looking
from vatra_service.common.chores import chore


@shared_task(name=LOOK_TASK)
def look(game_id: str, due_at: int) -> None:
    """Closes a reaction window, moves a bot or ends a pause."""
    with chore("look"):
        looking.answer_prompt(game_id, due_at)


@shared_task(name="games.sweep")
def sweep() -> None:
    """Finds the long waits, and any short one whose prompt was lost."""
    with chore("sweep"):
        looking.sweep_for_celery()


@shared_task(name="games.clean_up")
def clean_up() -> None:
    with chore("clean_up"):
        cleanup.clean_up()
