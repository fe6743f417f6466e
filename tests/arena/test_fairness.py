from collections import Counter

import pytest
from msgspec.structs import replace

from examples import play
from games.arena.entrants import FunctionBot
from games.arena.hands import ArenaHand
from tests.support.arena import EXAMPLE, HARD, played


@pytest.mark.parametrize("seats", [3, 4, 13])
def test_in_each_round_every_entrant_has_each_seat_and_goes_first_once(seats):
    hands = [ArenaHand([HARD] * seats, seats + number, seed=1) for number in range(1, seats + 1)]

    for seat in range(seats):
        assert sorted(hand.seating[seat] for hand in hands) == list(range(seats))
    assert sorted(hand.seating[hand.table.state.hand.turn] for hand in hands) == list(range(seats))


def test_an_entrant_passes_to_each_of_the_others_equally_often():
    seatings = (ArenaHand([HARD] * 4, number, seed=1).seating for number in range(1, 2400, 4))
    neighbours = Counter(seating[(seating.index(0) + 1) % 4] for seating in seatings)

    assert neighbours == pytest.approx({1: 200, 2: 200, 3: 200}, abs=35)  # three standard deviations


def test_equal_bots_get_equal_shares_although_going_first_is_a_handicap():
    figures = played([EXAMPLE, HARD, HARD, HARD], 1200)  # in the basic game, the example plays as a hard bot does

    assert figures.fires == pytest.approx(dict.fromkeys(range(4), 300), abs=45)  # three standard deviations
    assert figures.first_players_fires < 200


def test_chance_picks_among_those_who_hold_a_set_at_once():
    callers = Counter()
    for number in range(1, 601):
        hand = ArenaHand([HARD, EXAMPLE, HARD], number, seed=1)
        deal(hand.table, "AS AH AD AC", "KS KH KD KC", "QS QH QD QC")
        state = hand.play().table.state
        seat = state.hand.fire.seat
        callers.update([("seat", seat), ("entrant", hand.seating[seat]), ("turn", (seat - state.hand.turn) % 3)])

    assert list(callers.values()) == pytest.approx([200] * 9, abs=35)


def test_a_fire_comes_before_the_next_pass():
    for number in range(1, 10):
        hand = ArenaHand([HARD, EXAMPLE, HARD], number, seed=1)
        deal(hand.table, "AS AH AD KC", "KS KH KD AC", "QS QH QD QC")
        ended = hand.play().table.state.hand

        assert (ended.fire.seat, ended.passes) == (2, 0)


def test_a_function_that_does_not_slam_loses_the_race_and_plays_on():
    slow = FunctionBot("slow", lambda game: play.choose(game) if game["phase"] == "passing" else None)

    figures = played([slow, HARD, HARD], 30)

    assert figures.losses[0] == 30 - figures.fires[0] > 0


def deal(table, *hands):
    cards = tuple(tuple(hand.split()) for hand in hands)
    table.state = replace(table.state, hand=replace(table.state.hand, cards=cards))
