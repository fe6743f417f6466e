"""The one way to change a game: apply what is due, decide, store, and only then tell anyone.

Nothing is locked while deciding. A write that another has overtaken is decided again on the new state.
"""

from collections.abc import Callable

import structlog
from django.db import transaction

from games.bots import turns
from games.bots.pace import Wakes, plan_wakes
from games.engine import chance, heartbeats, measures, store, wakeups
from games.engine.idempotency import Key
from games.engine.schedule import WINDOW_MARGIN_MS, Due, is_short, next_due
from games.live.publishing import publish
from games.rules.commands import Expire, Move, Order, RestartClock
from games.rules.decide import decide_move, decide_order
from games.rules.decision import Decision, Occasion
from games.rules.legal import role_objection
from games.rules.state import Phase, State
from games.rules.values import Moment
from games.selectors import tables
from games.selectors.tables import Table
from vatra_service.api.problems import UNAVAILABLE
from vatra_service.common import clock

_ATTEMPTS = 50  # each failure is another write's success, and a table has at most 13 seats

Decider = Callable[[State, Occasion], Decision]

log = structlog.get_logger(__name__)


def play(table: Table, player_id: str, move: Move, arrived_at: Moment | None = None, key: Key | None = None) -> Table:
    def decide(state: State, occasion: Occasion) -> Decision:
        return decide_move(state, seat_for(state, player_id, type(move)), move, occasion)

    return change(table, decide, arrived_at, key)


def order(table: Table, what: Order, key: Key | None = None) -> Table:
    return change(table, lambda state, occasion: decide_order(state, what, occasion), key=key)


def seat_for(state: State, player_id: str, move: type[Move]) -> int:
    """The player's seat, provided that it is one from which such a move may be asked."""
    seat = state.seat_of(player_id)
    if refusal := role_objection(state, seat, move.action):
        raise refusal
    assert seat is not None
    return seat


def change(table: Table, decide: Decider, arrived_at: Moment | None = None, key: Key | None = None) -> Table:
    """Judges a command at its arrival. What was due by then is committed first, and stands if it is refused."""
    arrived_at = arrived_at or clock.now_ms()
    for _ in range(_ATTEMPTS):
        table = catch_up(table, _horizon(table.state, arrived_at))
        decision = decide(table.state, occasion_at(table, arrived_at))
        if not decision.entries and key is None:
            return table
        try:
            return _commit(table, decision, table.wakes, key)
        except store.Stale:
            table = tables.load(table.id)
    raise UNAVAILABLE("This game is too busy. Nothing was changed; try again.")


def catch_up(table: Table, until: Moment, from_the_web: bool = True) -> Table:
    """Wakes the bots and applies the deadlines that are due by `until`, as far as there was no outage."""
    uptime = None
    while (due := next_due(table.state, table.wakes)) and due.at <= until:
        uptime = uptime or heartbeats.web_uptime(from_the_web)
        if not uptime.vouches_for(due.at):
            break
        try:
            table = _apply(table, due, uptime)
        except store.Stale:
            table = tables.load(table.id)
    return table


def _horizon(state: State, arrived_at: Moment) -> Moment:
    """How far to catch up for a command. A window that an outage used up reopens at once, not after its margin."""
    if state.phase is Phase.REACTING and (closing := next_due(state, {})):
        in_the_margin = closing.at - WINDOW_MARGIN_MS < arrived_at < closing.at
        if in_the_margin and heartbeats.web_uptime(from_the_web=True).broke(state.waiting_since, closing.at):
            return closing.at
    return arrived_at


def _apply(table: Table, due: Due, uptime: heartbeats.Uptime) -> Table:
    state, occasion = table.state, occasion_at(table, arrived_at=due.at)
    late_ms = occasion.now - due.at
    if due.waking is not None:
        others = {seat: at for seat, at in table.wakes.items() if seat != due.waking}
        table = _commit(table, turns.wake(state, due.waking, occasion), others)
        measures.TIMER_LATENESS.add("bot", late_ms / 1000)
        return table
    in_outage = uptime.broke(state.waiting_since, due.at)
    table = _commit(table, decide_order(state, RestartClock() if in_outage else Expire(), occasion), table.wakes)
    event = "clock_restarted" if in_outage else "deadline_applied"
    log.info(event, game_id=table.id, phase=state.phase.value, late_ms=late_ms)
    if not in_outage:
        measures.TIMER_LATENESS.add(state.phase.value, late_ms / 1000)
    return table


def occasion_at(table: Table, arrived_at: Moment) -> Occasion:
    erased = frozenset(player_id for player_id, name in table.names.items() if name.username is None)
    return Occasion(clock.now_ms(), arrived_at, chance.source(), erased)


def wakes_after(decision: Decision, pending: Wakes) -> dict[int, Moment]:
    return dict(plan_wakes(decision.state, decision.entries, pending, decision.occasion.now, decision.occasion.chance))


def _commit(before: Table, decision: Decision, pending: Wakes, key: Key | None = None) -> Table:
    after = store.save(before, decision, wakes_after(decision, pending), key)
    announce_on_commit(before, decision, after)
    return after


def announce_on_commit(before: Table, decision: Decision, after: Table) -> None:
    # Separate callbacks, so that none is lost if another fails.
    if decision.entries:
        transaction.on_commit(lambda: publish(after, decision.entries), robust=True)
        transaction.on_commit(lambda: measures.count_events(decision.entries), robust=True)
    due = next_due(after.state, after.wakes)
    if due and is_short(after.state, due) and due != next_due(before.state, before.wakes):
        transaction.on_commit(lambda: wakeups.prompt(after.id, due.at), robust=True)
