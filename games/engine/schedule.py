"""When the server next looks at a game."""

from typing import NamedTuple

from games.bots.pace import Wakes
from games.rules.clocks import deadline
from games.rules.state import Phase, State
from games.rules.values import Moment

WINDOW_MARGIN_MS = 250  # lets slams that arrived in time, but are still queued, land first


class Due(NamedTuple):
    at: Moment
    waking: int | None  # a bot's or an autopilot's seat, or None for the deadline


def next_due(state: State, wakes: Wakes) -> Due | None:
    ends_at = deadline(state)
    if ends_at is None:
        return None
    if state.phase is Phase.REACTING:
        ends_at += WINDOW_MARGIN_MS
    dues = [*(Due(at, seat) for seat, at in sorted(wakes.items())), Due(ends_at, None)]
    return min(dues, key=lambda due: due.at)


def is_short(state: State, due: Due) -> bool:
    """Whether people would notice if this were left to the sweep, which may be a second late."""
    return due.waking is not None or state.phase in (Phase.REACTING, Phase.PAUSED)
