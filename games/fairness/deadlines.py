"""Whether a wait that has run out really has, or was cut short by the server."""

from enum import Enum, auto
from typing import NamedTuple

from games.fairness.schedule import Due, last_slam_at
from games.fairness.uptime import Uptime
from games.rules.clocks import deadline, everyone_has_slammed, overtime_ms
from games.rules.commands import Expire, Order, RestartClock
from games.rules.state import Phase
from games.rules.trouble import NOT_YET_KNOWN, REPEAT_MS, Trouble
from games.rules.values import Moment
from games.selectors.snapshots import GameSnapshot

_LONGEST_OVERTIME_MS = 250  # any longer, and clients need to be given a new deadline


class Ruling(NamedTuple):
    order: Order
    trouble: Trouble = NOT_YET_KNOWN


class Postponed(Enum):
    UNVOUCHED = auto()  # some web process may still hold a move that came in time, or may have turned one away
    IN_OVERTIME = auto()


def ruling(table: GameSnapshot, due: Due, until: Moment, uptime: Uptime) -> Ruling | Postponed:
    state = table.state
    if state.phase is Phase.PAUSED:  # nobody is waited for
        return Ruling(Expire())
    if everyone_has_slammed(state):
        if not uptime.has_passed(due.at):
            return Postponed.UNVOUCHED
        return Ruling(Expire(), uptime.trouble(table, complete=True))
    if not uptime.holds_nothing(table.id, before=due.at):
        return Postponed.UNVOUCHED
    if state.phase is Phase.REACTING:
        return _closing_the_window(table, due, until, uptime)
    return Ruling(RestartClock() if uptime.turned_moves_away(table, due.at - REPEAT_MS, due.at) else Expire())


def trouble_for_move(table: GameSnapshot, arrived_at: Moment, uptime: Uptime) -> Trouble:
    """Only the last slam of a race, and a late one, are judged by it."""
    state = table.state
    if state.phase is not Phase.REACTING:
        return NOT_YET_KNOWN
    fire = state.current_fire
    if len(fire.slams) < len(state.seats) - 2 and arrived_at <= (deadline(state) or 0):
        return NOT_YET_KNOWN
    return uptime.trouble(table, complete=uptime.has_passed(max(arrived_at, last_slam_at(fire))))


def _closing_the_window(table: GameSnapshot, due: Due, until: Moment, uptime: Uptime) -> Ruling | Postponed:
    state = table.state
    trouble = uptime.trouble(table, complete=True)
    overtime = overtime_ms(state, trouble)
    closes_at = due.at + overtime
    must_be_clear_from = min(state.waiting_since, due.at - REPEAT_MS)
    if overtime > _LONGEST_OVERTIME_MS or trouble.outages_between(must_be_clear_from, closes_at):
        return Ruling(RestartClock())
    if until < closes_at:
        return Postponed.IN_OVERTIME
    return Ruling(Expire(), trouble) if uptime.holds_nothing(table.id, before=closes_at) else Postponed.UNVOUCHED
