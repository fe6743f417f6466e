"""Asks for a game to be looked at. A prompt may come late, twice or never: `due_at` in the database is the truth."""

import threading

from celery import current_app

from games.rules.values import Moment
from vatra_service.common import clock, redis

LOOK_TASK = "games.look"

alarm = threading.Event()  # wakes this process's own timer thread
standing_in = threading.Event()  # set while that thread, and not Celery, runs the timers


def prompt(game_id: str, due_at: Moment, not_before: Moment = 0) -> None:
    if standing_in.is_set():
        alarm.set()
    eta = clock.to_datetime(max(due_at, not_before))
    redis.attempt(lambda _: current_app.send_task(LOOK_TASK, (game_id, due_at), eta=eta, ignore_result=True))
