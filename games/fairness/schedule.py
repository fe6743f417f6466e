"""What a game waits for next, and when its timers should be checked."""

from typing import NamedTuple

from games.bots.pace import Wakes
from games.rules.clocks import deadline, everyone_has_slammed
from games.rules.state import Fire, Phase, State
from games.rules.values import Moment

HEARTBEAT_LAG_MS = 130  # by when every web process has usually passed a moment
_UNATTENDED_MS = 1000  # a person's last slam waits for the verdict itself, so no timer need hurry


class Due(NamedTuple):
    at: Moment  # a move that arrives at this moment or later comes after it
    check_at: Moment
    waking: int | None = None  # a bot's or an autopilot's seat


def next_due(state: State, wakes: Wakes) -> Due | None:
    ends_at = deadline(state)
    if ends_at is None:
        return None
    if everyone_has_slammed(state):
        fire = state.current_fire
        at = last_slam_at(fire)
        return Due(at, at + (HEARTBEAT_LAG_MS if state.seat(fire.slams[-1].seat).bot else _UNATTENDED_MS))
    ending = Due(ends_at + 1, ends_at + HEARTBEAT_LAG_MS) if state.phase is Phase.REACTING else Due(ends_at, ends_at)
    if not wakes:
        return ending
    return min([*(Due(at, at, seat) for seat, at in sorted(wakes.items())), ending], key=lambda due: due.at)


def last_slam_at(fire: Fire) -> Moment:
    return fire.at + max((slam.elapsed_ms for slam in fire.slams), default=0)
