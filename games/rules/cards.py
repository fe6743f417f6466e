import re
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated

import msgspec

Card = Annotated[str, msgspec.Meta(pattern=r"^((10|[2-9AKQJ])[SHDC]|JOKER)$", examples=["AS"])]
Cards = tuple[Card, ...]


class Suit(StrEnum):
    SPADES = "spades"
    HEARTS = "hearts"
    DIAMONDS = "diamonds"
    CLUBS = "clubs"


RANKS = ("A", "K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3", "2")
SUITS = dict(zip("SHDC", Suit, strict=True))
FULL_DECK: Cards = tuple(rank + suit for rank in RANKS for suit in SUITS)
JOKER = "JOKER"

_ORDER = {card: place for place, card in enumerate((*FULL_DECK, JOKER))}


def rank_of(card: Card) -> str:
    return card[:-1]


def suit_of(card: Card) -> Suit:
    return SUITS[card[-1]]


def in_order(cards: Iterable[Card]) -> Cards:
    return tuple(sorted(cards, key=_ORDER.__getitem__))


def deck_for(players: int) -> Cards:
    return FULL_DECK[: 4 * players]


def traveling_card_for(players: int) -> Card:
    return JOKER if players == len(RANKS) else "2C"


def count_ranks(cards: Cards) -> Counter[str]:
    return Counter(map(rank_of, cards))


def has_four_of_a_kind(cards: Cards) -> bool:
    ranks = [card[:-1] for card in cards]
    return 4 in map(ranks.count, ranks)


def _spellings() -> dict[str, Card]:
    rank_words = "ace king queen jack ten nine eight seven six five four three two".split()  # noqa: SIM905
    symbols = {"S": "♠♤", "H": "♥♡", "D": "♦♢", "C": "♣♧"}
    spellings = {"joker": JOKER}
    for rank, word in zip(RANKS, rank_words, strict=True):
        for letter, suit in SUITS.items():
            for said_rank in (rank.lower(), word, *(["t"] if rank == "10" else [])):
                for said_suit in (letter.lower(), suit, suit[:-1], *symbols[letter]):
                    for said in (said_rank + said_suit, said_suit + said_rank, f"{said_rank}of{said_suit}"):
                        spellings[said] = rank + letter
    return spellings


_SPELLINGS = _spellings()
# Phone keyboards put a variation selector after a suit symbol.
_FILLER = re.compile(r"[\s_\-\ufe0e\ufe0f]")


def read_card(text: str) -> Card | None:
    """The card that a person means by `as`, `TH`, `♠A` or `ace of spades`."""
    return _SPELLINGS.get(_FILLER.sub("", text).lower())
