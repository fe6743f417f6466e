"""What happens once a draft is committed: followers hear of it, the next timer is set, and it is counted."""

import structlog
from django.db import transaction
from django.dispatch import Signal

from games.engine import state_cache, wakeups
from games.engine.drafts import Draft
from games.fairness import handovers
from games.rules import events as e
from games.rules.commands import RestartClock
from games.rules.visibility import event_view
from vatra_service.common.metrics import Count, Durations

EVENTS = Count("vatra_events", "Committed game events.", ("type",))
TIMER_LATENESS = Durations("vatra_timer_lateness_seconds", "From when a timer was due until it was applied.", "timer")

committed = Signal()

log = structlog.get_logger(__name__)


def announce(draft: Draft) -> None:
    state_cache.keep(draft.table)
    transaction.on_commit(lambda: _after_the_commit(draft))


def _after_the_commit(draft: Draft) -> None:
    for step in (_tell_followers, _set_timer, _count):
        try:
            step(draft)
        except Exception:  # the move is stored, and the sweep and the followers' catching up make up for the rest
            log.exception("chore_failed", chore=step.__name__.lstrip("_"), game_id=draft.table.id)


def _tell_followers(draft: Draft) -> None:
    if entries := draft.entries:
        for entry in entries:
            if isinstance(entry.event, e.FireCalled):
                handovers.note(entry.event.fire_id, asked_at={})
        committed.send(None, table=draft.table, entries=entries)


def _set_timer(draft: Draft) -> None:
    due = draft.due
    if due and due != draft.due_before and wakeups.cannot_wait_for_the_sweep(draft.table.state, due):
        wakeups.prompt(draft.table.id, due.look_at, for_a_bot=due.waking is not None)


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
