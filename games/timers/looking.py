"""Looks at games whose time has come. Celery's tasks and the web process's own thread both call these."""

import structlog
from django.db import Error, connection
from django.db.models import Min

from games.engine import heartbeats, wakeups, write_path
from games.engine.schedule import next_due
from games.models import Game, Heartbeat
from games.rules.values import Moment
from games.selectors import tables
from vatra_service.common import clock

_LOOK_AGAIN_MS = 50

log = structlog.get_logger(__name__)


def answer_prompt(game_id: str, due_at: Moment) -> None:
    table = tables.find(game_id)
    if table is None:
        return
    now = clock.now_ms()
    table = write_path.catch_up(table, now, from_the_web=False)
    due = next_due(table.state, table.wakes)
    # The prompt came early, or the web's heartbeat is late. If that lasts, it is an outage and left to the sweep.
    if due and due.at == due_at and now - due_at < heartbeats.STALE_AFTER_MS:
        wakeups.prompt(game_id, due_at, not_before=now + _LOOK_AGAIN_MS)


def sweep_for_celery() -> None:
    heartbeats.beat(Heartbeat.Role.CELERY)
    if heartbeats.is_alive(Heartbeat.Role.WEB):
        sweep(from_the_web=False)


def sweep(from_the_web: bool = True) -> None:
    now = clock.now_ms()
    due = Game.objects.unfinished().filter(due_at__lte=clock.to_datetime(now)).order_by("due_at")
    for game_id in map(str, due.values_list("id", flat=True)):
        try:
            write_path.catch_up(tables.load(game_id), now, from_the_web)
        except Exception as error:
            if isinstance(error, Error) and not _database_answers():
                raise
            log.exception("game_stuck", game_id=game_id)  # and the other games go on


def next_look(after: Moment) -> Moment | None:
    later = Game.objects.unfinished().filter(due_at__gt=clock.to_datetime(after))
    soonest = later.aggregate(at=Min("due_at"))["at"]
    return clock.to_ms(soonest) if soonest else None


def _database_answers() -> bool:
    return connection.connection is not None and connection.is_usable()
