"""Keeps one host's bots from taking the server. Each process counts the bot moves that it plans."""

import threading

from games.bots.pace import Wakes, latest_wake
from games.rules.state import Phase, State
from games.rules.values import Moment

MOVES_A_SECOND = 40
BURST = 100
_COST_MS = 1000 // MOVES_A_SECOND
_LONGEST_WAIT_MS = 10_000
_MOST_HOSTS = 10_000

spent_until: dict[str | None, Moment] = {}  # by host, longest unused first
_lock = threading.Lock()


def spread(state: State, planned: Wakes, pending: Wakes, now: Moment) -> dict[int, Moment]:
    """Delays the newly planned wakes to fit the host's budget. A bot's slam is never delayed."""
    if not planned or state.phase is Phase.REACTING:
        return dict(planned)
    host = state.organiser or state.seat(state.host or 0).player_id  # at a quick table, whoever sits first
    return {
        seat: at if pending.get(seat) == at else max(at, min(_reserve(host, now), latest_wake(state, now)))
        for seat, at in planned.items()
    }


def _reserve(host: str | None, now: Moment) -> Moment:
    with _lock:
        free_at = max(spent_until.pop(host, 0), now - BURST * _COST_MS)
        at = spent_until[host] = min(free_at + _COST_MS, now + _LONGEST_WAIT_MS)
        if len(spent_until) > _MOST_HOSTS:
            del spent_until[next(iter(spent_until))]
    return at
