import unicodedata

import pytest
from django.utils.translation import override

from games.card_names import card_name, typed_card
from games.rules.cards import FULL_DECK, JOKER, RANKS, CardWords, Suit, read_card, spellings
from vatra_service.common import languages


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("typed", "card"),
    [
        ("dama srce", "QH"),
        ("as pik", "AS"),
        ("DAMA SRCA", "QH"),
        ("decko tref", "JC"),
        ("DEČKO TREF", "JC"),
        ("10 karo", "10D"),
        ("herc kralj", "KH"),
        ("žandar ♠", "JS"),
        ("šestica-karo", "6D"),
        ("džoker", JOKER),
        ("dzoker", JOKER),
        ("as", "AS"),
        ("dama", None),
        ("herc", None),
        ("asd", None),
    ],
)
def test_a_card_is_read_in_croatian(typed, card, form):
    assert typed_card(unicodedata.normalize(form, typed)) == card


@pytest.mark.parametrize("language", languages.codes())
def test_every_card_is_read_by_its_name(language):
    with override(language):
        assert [typed_card(card_name(card)) for card in (*FULL_DECK, JOKER)] == [*FULL_DECK, JOKER]


def test_no_language_changes_what_was_understood():
    swapped = CardWords({rank: [] for rank in RANKS}, {suit: [] for suit in Suit} | {Suit.CLUBS: ["s", "žir"]}, [])

    assert [read_card(typed, spellings(swapped)) for typed in ("as", "a zir")] == ["AS", "AC"]
