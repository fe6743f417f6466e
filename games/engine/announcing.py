"""What happens once a draft is committed: followers hear of it, the next timer is set, and it is counted."""

import structlog
from django.db import transaction

from games.engine import wakeups
from games.engine.drafts import Draft
from games.engine.schedule import next_due
from games.live import handovers, remembered
from games.live.publishing import publish
from games.rules import events as e
from games.rules.commands import RestartClock
from games.rules.visibility import event_view
from vatra_service.common.metrics import Count, Durations

EVENTS = Count("vatra_events", "Committed game events.", ("type",))
TIMER_LATENESS = Durations("vatra_timer_lateness_seconds", "From when a timer was due until it was applied.", "timer")

log = structlog.get_logger(__name__)


def announce(draft: Draft) -> None:
    remembered.keep(draft.table)
    # Separate callbacks, so that none is lost if another fails.
    transaction.on_commit(lambda: _tell_followers(draft), robust=True)
    transaction.on_commit(lambda: _set_timer(draft), robust=True)
    transaction.on_commit(lambda: _count(draft), robust=True)


def _tell_followers(draft: Draft) -> None:
    if entries := draft.entries:
        for entry in entries:
            if isinstance(entry.event, e.FireCalled):
                handovers.note(entry.event.fire_id, seats=[])
        publish(draft.table, entries)


def _set_timer(draft: Draft) -> None:
    before, after = draft.before, draft.table
    due = next_due(after.state, after.wakes)
    if due and due != next_due(before.state, before.wakes) and wakeups.cannot_wait_for_the_sweep(after.state, due):
        wakeups.prompt(after.id, due.look_at, for_a_bot=due.waking is not None)


def _count(draft: Draft) -> None:
    for entry in draft.entries:
        EVENTS.add(e.type_of(event_view(entry.event, seat=None)))  # the API's name for it
    for phase, order, late_ms in draft.timers:
        restarted = isinstance(order, RestartClock)
        if not restarted:
            TIMER_LATENESS.add(phase.value if order else "bot", late_ms / 1000)
        if order:
            event = "clock_restarted" if restarted else "deadline_applied"
            log.info(event, game_id=draft.table.id, phase=phase.value, late_ms=late_ms)
