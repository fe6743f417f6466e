"""What each language calls the cards, for showing them and for reading what people type."""

from functools import cache

from django.utils.translation import get_language, override, pgettext

from games.rules.cards import FULL_DECK, JOKER, RANKS, Card, CardWords, Suit, rank_of, read_card, spellings, suit_of
from vatra_service.common import languages


def typed_card(text: str) -> Card | None:
    """In any language, whichever the request is in."""
    return read_card(text, _other_spellings())


def card_name(card: Card) -> str:
    words = _words(get_language())
    if card not in FULL_DECK:
        return words.joker[0] if card == JOKER else card
    name = pgettext("a card's name", "%(rank)s of %(suit)s")
    return name % {"rank": words.ranks[rank_of(card)][0], "suit": suit_name(suit_of(card))}


def suit_name(suit: str) -> str:
    return _words(get_language()).suits[Suit(suit)][0]


@cache
def _other_spellings() -> dict[str, Card]:
    others = reversed(languages.besides_english())
    return {typed: card for language in others for typed, card in spellings(_words(language)).items()}


@cache
def _words(language: str) -> CardWords:
    with override(language):
        ranks = [
            # Translators: Each of the card words is a list with commas: its name, then whatever else people type.
            pgettext("card words", "ace"),
            pgettext("card words", "king"),
            pgettext("card words", "queen"),
            pgettext("card words", "jack"),
            pgettext("card words", "ten"),
            pgettext("card words", "nine"),
            pgettext("card words", "eight"),
            pgettext("card words", "seven"),
            pgettext("card words", "six"),
            pgettext("card words", "five"),
            pgettext("card words", "four"),
            pgettext("card words", "three"),
            pgettext("card words", "two"),
        ]
        suits = [
            pgettext("card words", "spades"),
            pgettext("card words", "hearts"),
            pgettext("card words", "diamonds"),
            pgettext("card words", "clubs"),
        ]
        joker = pgettext("card words", "joker")
    return CardWords(
        dict(zip(RANKS, map(_listed, ranks), strict=True)),
        dict(zip(Suit, map(_listed, suits), strict=True)),
        _listed(joker),
    )


def _listed(words: str) -> list[str]:
    return [word.strip() for word in words.split(",") if word.strip()]
