"""How tables play, so that a fault finds games in every kind of wait."""

from typing import NamedTuple

NEVER = None  # the reaction of a racer who does not slam


class Racing(NamedTuple):
    """Everyone follows and slams for themselves. Each race shares the reactions out by lot."""

    reactions_ms: tuple
    reported: bool = True
    from_the_call: bool = False  # not from seeing the Fire, so as to slam at a set time before the deadline
    by_socket: bool = False


class Manner(NamedTuple):
    options: dict
    think_seconds: float = 0.05
    slam_seconds: float = 0  # without `racing`, people slam one after the other and report no time
    aimless_passes: int = 0  # before anyone collects a set
    dozes: bool = False  # lets every other turn time out
    people: int = 3
    bots: int = 0
    racing: Racing | None = None


SHORT_WAITS = {"turn_seconds": 3, "reaction_seconds": 3, "pause_seconds": 1}
BRISK = Manner(SHORT_WAITS, aimless_passes=10)
SLOW_TO_SLAM = Manner(SHORT_WAITS | {"losses_to_end": 2}, think_seconds=0, slam_seconds=0.7)
DOZY = Manner(SHORT_WAITS, dozes=True)
RACING = Manner(SHORT_WAITS, think_seconds=0, people=4, racing=Racing((900, 1000, 1100)))
RACING_BY_SOCKET = RACING._replace(racing=RACING.racing._replace(by_socket=True))
# About as quick as the bots, so that either may lose.
RACING_BOTS = Manner(SHORT_WAITS | {"bot_delay_ms": 20}, think_seconds=0, people=2, bots=2, racing=Racing((500, 600)))


def one_race(*reactions_ms, window_seconds=5, **racing):
    """A table with a caller and a racer for each reaction, which can wait for its cue."""
    options = {"turn_seconds": 600, "reaction_seconds": window_seconds}
    return Manner(options, think_seconds=0, people=len(reactions_ms) + 1, racing=Racing(reactions_ms, **racing))


ONE_ABSENT = one_race(300, NEVER, window_seconds=1)
