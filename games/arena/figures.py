"""What a run's hands add up to."""

from collections import Counter
from dataclasses import dataclass, field
from math import sqrt
from statistics import NormalDist, median

from games.arena.hands import ArenaHand

_Z = NormalDist().inv_cdf(0.975)


@dataclass
class Figures:
    """`fires` and `losses` are by an entrant's index, and `lengths` counts the hands by the cards that moved."""

    fires: Counter[int] = field(default_factory=Counter)
    losses: Counter[int] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)
    first_players_fires: int = 0

    def add(self, hand: ArenaHand) -> None:
        state = hand.table.state
        self.lengths[state.current_hand.passes] += 1
        for result in state.results:
            self.fires[hand.seating[result.winner]] += 1
            self.losses[hand.seating[result.loser]] += 1
            self.first_players_fires += result.winner == state.left_of(state.current_hand.dealer)

    @property
    def hands(self) -> int:
        return self.lengths.total()

    @property
    def void_hands(self) -> int:
        return self.hands - self.fires.total()

    @property
    def median_length(self) -> float:
        return median(self.lengths.elements())


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share, which holds also for few hands and for shares near 0 or 1."""
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return max(0.0, middle - margin), min(1.0, middle + margin)
