"""A game under test, with its own clock and dice, and positions written as text."""

from random import Random

import pytest
from msgspec.structs import replace

from games.rules import commands as c
from games.rules import events as e
from games.rules import visibility
from games.rules.cards import FULL_DECK, deck_for, in_order, traveling_card_for
from games.rules.clocks import deadline
from games.rules.decide import decide_move, decide_order, open_table
from games.rules.decision import Occasion
from games.rules.evolve import replay
from games.rules.options import Options, Setup, Visibility
from games.rules.punishment import commitment_to
from games.rules.refusals import Refusal
from games.rules.state import Phase, TravelingCard
from games.rules.trouble import NO_TROUBLE

OPENING_TIME = 1_800_000_000_000


def cards(text):
    return tuple(text.split())


def types(events):
    """The types of events as a spectator gets them."""
    return [e.type_of(visibility.event_view(event, None)) for event in events]


class Table:
    """Starts as a lobby that holds only its host, `p0`."""

    def __init__(self, seed=0, **options):
        self.now = OPENING_TIME
        self.chance = Random(seed)
        self.erased = frozenset()
        self.trouble = NO_TROUBLE
        self.log = []
        self.keep(
            open_table(e.TableOpened("p0", Setup(Visibility.PRIVATE, Options(**options), "terms")), self.occasion())
        )

    def occasion(self, queued_ms=0):
        return Occasion(self.now, self.now - queued_ms, self.chance, self.erased, self.trouble)

    def keep(self, decision):
        self.state = decision.state
        self.log += decision.events
        return [logged.event for logged in decision.events]

    def move(self, seat, move, queued_ms=0):
        return self.keep(decide_move(self.state, seat, move, self.occasion(queued_ms)))

    def order(self, order):
        return self.keep(decide_order(self.state, order, self.occasion()))

    def refusal(self, seat, move):
        """The code with which the seat's move is refused."""
        with pytest.raises(Refusal) as refused:
            self.move(seat, move)
        return refused.value.why

    def order_refusal(self, order):
        with pytest.raises(Refusal) as refused:
            self.order(order)
        return refused.value.why

    def wait(self, ms):
        self.now += ms

    def run_out_the_clock(self):
        self.now = deadline(self.state)
        return self.order(c.Expire())

    def slam(self, seat, after_ms=0, reaction_ms=None):
        """Slams so long after the Fire."""
        fire = self.state.current_fire
        self.now = fire.at + after_ms
        return self.move(seat, c.SlamTable(fire.id, reaction_ms))

    def pass_any_card(self):
        return self.move(self.hand.turn, c.PassCard(self.you(self.hand.turn).passable[0]))

    def block_the_hand(self):
        while self.phase is Phase.PASSING:
            events = self.pass_any_card()
        return events

    def play_hand(self, winner, loser):
        """Deals the winner a set, and has the loser slam last."""
        if self.phase is Phase.PAUSED:
            self.run_out_the_clock()
        seats = range(len(self.state.seats))
        self.redeal(*(" ".join(FULL_DECK[4 * seat : 4 * seat + 4]) for seat in seats))
        self.move(winner, c.CallFire())
        for seat in set(seats) - {winner, loser}:
            self.slam(seat, after_ms=200)
        return self.slam(loser, after_ms=400)

    def redeal(self, *hands, starter=None):
        """Swaps the cards just dealt for these."""
        dealt, held = self.log[-1].event, tuple(in_order(cards(hand)) for hand in hands)
        players = len(held)
        extra = [traveling_card_for(players)] if self.state.options.traveling_card else []
        assert sorted(sum(held, ())) == sorted([*deck_for(players), *extra]), "not this table's deck"
        shown = next((TravelingCard(card, n) for card in extra for n in range(players) if card in held[n]), None)
        dealer = dealt.dealer if starter is None else (starter - 1) % players
        self._rewrite_last_event(replace(dealt, cards=held, dealer=dealer, traveling_card=shown))

    def stack_the_deck(self, top):
        """Puts these cards on top of the punishment deck just shuffled."""
        shuffled = self.log[-1].event
        deck = (*cards(top), *(card for card in shuffled.deck if card not in cards(top)))
        self._rewrite_last_event(replace(shuffled, deck=deck, commitment=commitment_to(shuffled.salt, deck)))

    def _rewrite_last_event(self, event):
        self.log[-1] = replace(self.log[-1], event=event)
        self.state = replay(self.log)

    def you(self, seat):
        return visibility.your_view(self.state, seat, self.now)

    def held(self, seat):
        return " ".join(self.you(seat).cards)

    @property
    def phase(self):
        return self.state.phase

    @property
    def hand(self):
        return visibility.hand_view(self.state)

    @property
    def punishment(self):
        return visibility.punishment_view(self.state)

    @property
    def result(self):
        return self.state.results[-1]

    @property
    def ms_left(self):
        return deadline(self.state) - self.now


def lobby(seats=3, bots=None, **settings):
    """Everyone has agreed. The person in seat 1 is `p1`, and `bots` gives levels by seat."""
    table = Table(**settings)
    for seat in range(1, seats):
        if bots and seat in bots:
            table.move(0, c.AddBot(bots[seat]))
        else:
            table.order(c.Join(f"p{seat}", agrees_to=1))
    return table


def started(seats=3, **settings):
    table = lobby(seats, **settings)
    table.move(0, c.Start())
    return table


def position(*hands, starter=0, **settings):
    """A game just dealt, one text a seat. A fifth card in the starter's hand makes it the traveling variant."""
    table = started(len(hands), traveling_card=len(cards(hands[starter])) == 5, **settings)
    table.redeal(*hands, starter=starter)
    return table
