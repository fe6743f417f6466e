"""Seats the entrants and plays a hand. A hand depends only on the seed and its number, so it can be played alone."""

import random
from collections.abc import Sequence
from random import Random
from uuid import UUID

from games.arena.entrants import BuiltInBot, Entrant, Fault
from games.arena.table import Account, Table
from games.rules import commands as c
from games.rules.clocks import deadline
from games.rules.decision import Decision
from games.rules.options import BotLevel, Options
from games.rules.state import Phase


class ArenaHand:
    """`seating` has each seat's index into the entrants."""

    def __init__(self, entrants: Sequence[Entrant], number: int, seed: int, traveling_card: bool = False) -> None:
        self.entrants, self.number, self._seed = entrants, number, f"{seed} {number}"
        self.seating, dealer = _seating(len(entrants), number, seed)
        # The id comes from other chance than the deal, as a function sees it.
        game_id = str(UUID(int=Random(f"id {self._seed}").getrandbits(128), version=4))
        options = Options(traveling_card=traveling_card)
        self.table = Table(game_id, self._players(), options, dealer, Random(f"game {self._seed}"))

    def play(self) -> "ArenaHand":
        """Until the hand is lost or void. The punishment is not played."""
        random.seed(f"functions {self._seed}")
        while self.table.state.phase is Phase.PASSING:
            self._make_one_move()
        if self.table.state.phase is Phase.REACTING:
            self._race()
        return self

    def entrant_at(self, seat: int) -> Entrant:
        return self.entrants[self.seating[seat]]

    def _players(self) -> list[Account | BotLevel]:
        # The rules abandon a game of bots alone. Without a function nobody sees the seats, so accounts take them all.
        only_levels = all(isinstance(entrant, BuiltInBot) for entrant in self.entrants)
        seated = ((index, self.entrants[index]) for index in self.seating)
        return [
            entrant.level if isinstance(entrant, BuiltInBot) and not only_levels else Account.numbered(index + 1)
            for index, entrant in seated
        ]

    def _make_one_move(self) -> None:
        """Everyone answers the same position. A Fire goes before the turn's move, and chance picks among Fires."""
        decisions = [decision for seat in range(len(self.seating)) if (decision := self._ask(seat))]
        fires = [decision for decision in decisions if decision.state.phase is Phase.REACTING]
        self.table.keep(self.table.chance.choice(fires) if fires else decisions[0])

    def _race(self) -> None:
        table, fire = self.table, self.table.state.current_fire
        racers = (seat for seat in range(len(self.seating)) if seat != fire.seat)
        for ms, seat in sorted((self.entrant_at(seat).reaction_ms(table), seat) for seat in racers):
            table.now = fire.at + ms
            if decision := self._ask(seat):
                table.keep(decision)
        if table.state.phase is Phase.REACTING:  # a function has not slammed
            table.now = deadline(table.state) or table.now
            table.order(c.Expire())

    def _ask(self, seat: int) -> Decision | None:
        entrant = self.entrant_at(seat)
        try:
            return entrant.decide(self.table, seat)
        except Fault as fault:
            who = f"entrant {self.seating[seat] + 1} ({entrant.name}) in seat {seat}"
            raise Fault(f"In hand {self.number}, {who} {fault}") from fault


def _seating(seats: int, number: int, seed: int) -> tuple[list[int], int]:
    """The entrants by seat, and the dealer's seat.

    Both are drawn once for a round of as many hands as there are seats. Within it the entrants move on by one seat
    after each hand, so each goes first once. The next round gives them other neighbours.
    """
    round_number, shift = divmod(number - 1, seats)
    chance = Random(f"seats {seed} {round_number}")
    order = chance.sample(range(seats), seats)
    return order[shift:] + order[:shift], chance.randrange(seats)
