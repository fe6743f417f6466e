"""Signs of life in the database, from which outages are known."""

import uuid
from collections.abc import Sequence
from typing import NamedTuple

import structlog
from django.db import transaction
from django.dispatch import Signal

from games import models
from games.fairness import handovers
from games.models import Outage, WebProcess
from games.rules.values import Moment
from vatra_service.common import clock
from vatra_service.common.clock import to_datetime, to_ms
from vatra_service.db import sql
from vatra_service.db.compiled import CompiledQuery

SILENT_AFTER_MS = 3000
_RECENT_MS = 1500

clock_stepped = Signal()

log = structlog.get_logger(__name__)

_processes = CompiledQuery(WebProcess.objects.all)


class Gap(NamedTuple):
    """A time in which moves could not be taken."""

    began: Moment
    ended: Moment
    cause: Outage.Cause = Outage.Cause.FAULT
    game: str = ""  # or a player, for all of theirs


class Heartbeat:
    """One web process's heartbeat."""

    def __init__(self) -> None:
        self.id = uuid.uuid4()
        self.started_at = self.passed_at = clock.now_ms()
        self._steady_since: Moment = 0  # a new process has no gap of its own to confuse with another's

    def beat(self, passed_at: Moment, held: dict[str, Moment], gaps: Sequence[Gap] = (), stopped: bool = False) -> None:
        now = clock.now_ms()
        if now - self.passed_at > SILENT_AFTER_MS:
            gaps = [*gaps, Gap(self.passed_at, now)]
        if now - self.passed_at > _RECENT_MS:
            self._steady_since = now
        _record(gaps)
        handovers.save()
        row = {"id": self.id, "started_at": to_datetime(self.started_at), "passed_at": to_datetime(passed_at)}
        sql.insert(WebProcess, [row | {"held": held, "stopped": stopped}], update_on=("id",))
        self.passed_at = passed_at

    def retire_silent_processes(self) -> None:
        """Turns each process that is gone into an outage, so that deadlines stop waiting for it."""
        now, processes = clock.now_ms(), _processes.instances()
        # After a gap that all shared, as when the database froze, the others are about to beat too.
        steady = now - self._steady_since > _RECENT_MS
        for process in processes:
            last_at = to_ms(process.passed_at)
            if process.pk == self.id or not (process.stopped or (steady and abs(now - last_at) > SILENT_AFTER_MS)):
                continue
            if last_at > now + SILENT_AFTER_MS:
                self.note_clock_step(now - last_at)
            starts = [to_ms(other.started_at) for other in processes if other.started_at > process.passed_at]
            cause = Outage.Cause.FAULT if starts or process.stopped else Outage.Cause.LOST
            with transaction.atomic():
                if WebProcess.objects.filter(pk=process.pk, passed_at=process.passed_at).delete()[0] and last_at < now:
                    _record([Gap(last_at, min(starts, default=now), cause)], planned=process.stopped)

    def note_clock_step(self, step_ms: int) -> None:
        """No wait that is open can be measured any more: races are called off, and the rest start again."""
        log.warning("clock_stepped", ms=step_ms)
        self.passed_at = clock.now_ms()
        self.started_at, self._steady_since = min(self.started_at, self.passed_at), 0
        Outage.objects.filter(ended_at__gt=clock.now()).delete()
        clock_stepped.send(None)


def web_is_alive() -> bool:
    return any(not each.stopped and _within(_RECENT_MS, to_ms(each.passed_at)) for each in _processes.instances())


def beat_for_celery() -> None:
    sql.insert(models.Heartbeat, [{"role": models.Heartbeat.Role.CELERY, "beat_at": clock.now()}], update_on=("role",))


def celery_is_alive() -> bool:
    heartbeat = models.Heartbeat.objects.filter(role=models.Heartbeat.Role.CELERY).first()
    return heartbeat is not None and _within(SILENT_AFTER_MS, to_ms(heartbeat.beat_at))


def _within(ms: int, moment: Moment) -> bool:
    """Either way: a beat from the future was made before the clock stepped back."""
    return abs(clock.now_ms() - moment) <= ms


def _record(gaps: Sequence[Gap], planned: bool = False) -> None:
    rows = [
        {"cause": gap.cause, "game": gap.game, "began_at": to_datetime(gap.began), "ended_at": to_datetime(gap.ended)}
        for gap in gaps
    ]
    sql.insert(Outage, rows)
    for gap in gaps:
        if not gap.game and not planned:
            log.warning("outage", cause=gap.cause.value, ms=gap.ended - gap.began)
