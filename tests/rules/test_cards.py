import pytest

from games.rules.cards import FULL_DECK, in_order, read_card
from games.rules.values import timestamp
from tests.rules.table import cards


@pytest.mark.parametrize(
    ("typed", "card"),
    [
        ("as", "AS"),
        (" 10h ", "10H"),
        ("TH", "10H"),
        ("A♠", "AS"),
        ("♠A", "AS"),
        ("ace of spades", "AS"),
        ("Ten of Diamonds", "10D"),
        ("2 of clubs", "2C"),
        ("Q♥\ufe0f", "QH"),
        ("♢7", "7D"),
        ("joker", "JOKER"),
    ],
)
def test_a_card_is_read_as_people_type_it(typed, card):
    assert read_card(typed) == card


def test_every_card_is_read_as_it_is_written():
    assert [read_card(card) for card in FULL_DECK] == list(FULL_DECK)


@pytest.mark.parametrize("typed", ["", " ", "A", "S", "1S", "11H", "AX", "AS KS", "ace of", "A\0S", "\ud800"])
def test_other_text_is_no_card(typed):
    assert read_card(typed) is None


def test_cards_sort_ace_first_then_by_suit_with_the_joker_last():
    assert in_order(cards("JOKER 2C 9S 10H AC AD AH AS JD")) == cards("AS AH AD AC JD 10H 9S 2C JOKER")


def test_times_are_written_in_utc_with_milliseconds():
    assert timestamp(86_400_007) == "1970-01-02T00:00:00.007Z"
