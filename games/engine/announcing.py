"""What happens once drafts are committed: they are cached and counted, and a signal tells followers and timers."""

from functools import partial

import structlog
from django.db import transaction
from django.dispatch import Signal

from games.engine import state_cache
from games.engine.drafts import Draft
from games.fairness import handovers
from games.rules import events as e
from games.rules.commands import RestartClock
from games.rules.visibility import event_view
from vatra_service.common.metrics import Count, Durations

EVENTS = Count("vatra_events", "Committed game events.", ("type",))
TIMER_LATENESS = Durations("vatra_timer_lateness_seconds", "From when a timer was due until it was applied.", "timer")

committed = Signal()  # with the `drafts` of one commit. Receivers run on the writer, so they must not wait

log = structlog.get_logger(__name__)


def announce(drafts: list[Draft]) -> None:
    for draft in drafts:
        state_cache.put(draft.table)
    transaction.on_commit(partial(_after_the_commit, drafts), robust=True)


def _after_the_commit(drafts: list[Draft]) -> None:
    for draft in drafts:
        for logged in draft.events:
            if isinstance(logged.event, e.FireCalled):
                handovers.note(logged.event.fire_id, asked_at={})
    # The moves are stored whatever a receiver does. Timers and followers also find them in the database.
    committed.send_robust(Draft, drafts=drafts)
    for draft in drafts:
        _count(draft)


def _count(draft: Draft) -> None:
    for logged in draft.events:
        EVENTS.add(e.type_of(event_view(logged.event, seat=None)))  # the API's name for it
    for phase, order, late_ms in draft.timers:
        restarted = isinstance(order, RestartClock)
        if not restarted:
            TIMER_LATENESS.add(phase.value if order else "bot", late_ms / 1000)
        if order:
            event = "clock_restarted" if restarted else "deadline_applied"
            log.info(event, game_id=draft.table.id, phase=phase.value, late_ms=late_ms)
