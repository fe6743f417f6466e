"""Quick ways to many finished games."""

from random import Random

from games.management.demo_club import Club
from games.rules import commands as c
from games.rules import visibility
from tests.engine.scenes import dealt_sets
from tests.support.api import PASSWORD


class _LazyShuffler(Random):
    """Seldom shuffles before a deal, so most hands start with whole sets and are over at once."""

    def shuffle(self, deck):
        if len(deck) == 52:
            super().shuffle(deck)
        elif self.random() < 0.06:
            deck[:12] = self.sample(deck[:12], 12)


class QuickClub(Club):
    """Its first member often misses the slam, and its second calls Fire instead whenever that is allowed."""

    TABLE_SIZES = (2, 3, 3, 3, 4)

    def __init__(self, players):
        super().__init__(seed=None)
        self.dice = _LazyShuffler(1)
        self.enrol(players, PASSWORD)
        slow, self._eager, *_ = self.members
        self.members[slow] = self.members[slow]._replace(reaction_ms=5000)

    def _intentions(self, table):
        def instead(player_id, move):
            if player_id == self._eager and isinstance(move, c.SlamTable):
                you = visibility.your_view(table.state, table.state.seat_of(player_id), self._now)
                return c.CallFire() if c.Action.FIRE in you.actions else move
            return move

        return [(at, player_id, instead(player_id, move)) for at, player_id, move in super()._intentions(table)]


def about_to_finish(people, clock, **setup):
    """Seat 0 has won, the last seat has lost, and one reveal will finish the game."""
    party = dealt_sets(people, **setup)
    body = {"fire_id": party.do(0, "fire").ok["hand"]["fire"]["id"]}
    for seat in range(1, len(people)):
        clock.advance(100)
        party.do(seat, "slam", body).ok
    party.do(len(people) - 1, "punishment/name", {"card": "7H"}).ok
    return party


def finish(party):
    return party.do(0, "punishment/reveal", {"all": True}).ok


def played(people, clock, **setup):
    party = about_to_finish(people, clock, **setup)
    assert finish(party)["phase"] == "finished"
    return party
