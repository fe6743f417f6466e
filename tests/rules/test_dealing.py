import pytest

from tests.rules.table import cards, started


@pytest.mark.parametrize(
    ("players", "ranks"), [(3, "A K Q"), (4, "A K Q J"), (5, "A K Q J 10"), (13, "A K Q J 10 9 8 7 6 5 4 3 2")]
)
def test_the_deck_has_one_rank_a_player_taken_from_the_top(players, ranks):
    table = started(players)
    dealt = [card for seat in range(players) for card in table.you(seat).cards]
    assert sorted(dealt) == sorted(rank + suit for rank in cards(ranks) for suit in "SHDC")


def test_everyone_is_dealt_four_cards():
    table = started(5)
    assert [len(table.you(seat).cards) for seat in range(5)] == [4, 4, 4, 4, 4]


def test_the_deck_is_shuffled():
    assert len({started(6, seed=seed).held(0) for seed in range(10)}) == 10


def test_the_first_dealer_is_drawn_and_the_seat_to_their_left_starts():
    hands = [started(3, seed=seed).hand for seed in range(30)]
    assert {(hand.dealer, hand.turn) for hand in hands} == {(0, 1), (1, 2), (2, 0)}


def test_the_deal_moves_one_seat_left_for_each_further_hand():
    table = started(3, losses_to_end=5)
    first = table.hand.dealer
    for number in (2, 3, 4):
        table.play_hand(winner=0, loser=1)
        table.run_out_the_clock()
        assert (table.hand.number, table.hand.dealer) == (number, (first + number - 1) % 3)


@pytest.mark.parametrize(("players", "card"), [(3, "2C"), (12, "2C"), (13, "JOKER")])
def test_the_traveling_card_is_the_two_of_clubs_or_a_joker_for_thirteen(players, card):
    assert started(players, traveling_card=True).hand.traveling_card.card == card


def test_with_the_traveling_card_the_starter_is_dealt_a_fifth_card():
    table = started(4, traveling_card=True)
    assert [len(table.you((table.hand.turn + n) % 4).cards) for n in range(4)] == [5, 4, 4, 4]


def test_the_traveling_card_is_shuffled_in_and_whoever_is_dealt_it_shows_it():
    tables = [started(3, traveling_card=True, seed=seed) for seed in range(30)]
    assert all("2C" in table.you(table.hand.traveling_card.dealt_to).cards for table in tables)
    assert {(table.hand.traveling_card.dealt_to - table.hand.turn) % 3 for table in tables} == {0, 1, 2}
