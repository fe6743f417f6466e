"""Who sits with whom. Players are numbered from 0, and a set of them is a number with a bit for each."""

from collections.abc import Iterable, Sequence
from random import Random

from games.rules.options import MAX_PLAYERS, MIN_PLAYERS

_PARTNERS_TRIED = 24


def table_sizes(players: int, wanted: int) -> list[int]:
    """As near `wanted` as can be, and differing by one at most."""

    def distance(tables: int) -> tuple[int, float]:
        smallest, largest = players // tables, -(-players // tables)
        return max(abs(smallest - wanted), abs(largest - wanted)), abs(players / tables - wanted)

    tables = min(range(-(-players // MAX_PLAYERS), players // MIN_PLAYERS + 1), key=distance)
    return [len(range(first, players, tables)) for first in range(tables)]


def seat(players: int, wanted: int, earlier: Iterable[Sequence[int]], chance: Random) -> list[list[int]]:
    """Seats them by lot, then swaps those who have met at `earlier` tables apart, for a bounded number of steps."""
    count = len(table_sizes(players, wanted))
    order = chance.sample(range(players), players)
    room = _Room({player: index % count for index, player in enumerate(order)}, count, earlier)
    dice, unhappy = Random(chance.getrandbits(64)), list[int]()  # SystemRandom is too slow for every draw
    for _ in range(800 + 4 * players if count > 1 else 0):
        if not (unhappy := unhappy or [player for player in order if room.repeats(player)]):
            break
        if room.repeats(player := unhappy.pop(dice.randrange(len(unhappy)))):
            room.swap_if_no_worse(player, dice.choices(order, k=_PARTNERS_TRIED))
    tables: list[list[int]] = [[] for _ in range(count)]
    for player in order:
        tables[room.table_of[player]].append(player)
    return tables


class _Room:
    def __init__(self, table_of: dict[int, int], tables: int, earlier: Iterable[Sequence[int]]) -> None:
        self.table_of = table_of
        self._seated = [0] * tables
        self._met, self._met_again = [0] * len(table_of), [0] * len(table_of)
        for player, table in table_of.items():
            self._seated[table] |= 1 << player
        for together in earlier:
            everyone = sum(1 << player for player in together)
            for player in together:
                self._met_again[player] |= self._met[player] & everyone
                self._met[player] |= everyone & ~(1 << player)

    def repeats(self, player: int) -> int:
        return self._among(player, self._seated[self.table_of[player]])

    def swap_if_no_worse(self, player: int, others: list[int]) -> None:
        """An even swap is made too, as it may open the way to a better one."""
        here = self.table_of[player]
        elsewhere = (other for other in others if self.table_of[other] != here)
        partner = min(elsewhere, key=lambda other: self._change(player, other), default=None)
        if partner is not None and self._change(player, partner) <= 0:
            there = self.table_of[player] = self.table_of[partner]
            self.table_of[partner] = here
            for table in (here, there):
                self._seated[table] ^= 1 << player | 1 << partner

    def _change(self, one: int, other: int) -> int:
        here, there = self._seated[self.table_of[one]] ^ 1 << one, self._seated[self.table_of[other]] ^ 1 << other
        return self._among(one, there) + self._among(other, here) - self._among(one, here) - self._among(other, there)

    def _among(self, player: int, company: int) -> int:
        """A third meeting counts double."""
        return (self._met[player] & company).bit_count() + (self._met_again[player] & company).bit_count()
