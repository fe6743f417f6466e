import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import product
from typing import Annotated, NamedTuple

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


@lru_cache(maxsize=4096)  # every update asks, for its seat
def has_four_of_a_kind(cards: Cards) -> bool:
    ranks = [card[:-1] for card in cards]
    return 4 in map(ranks.count, ranks)


class CardWords(NamedTuple):
    """What one language calls each rank and suit, and the joker. The first word of each is its name."""

    ranks: Mapping[str, Sequence[str]]
    suits: Mapping[Suit, Sequence[str]]
    joker: Sequence[str]


_SYMBOLS = dict(zip(Suit, ("♠♤", "♥♡", "♦♢", "♣♧"), strict=True))
# Phone keyboards put a variation selector after a suit symbol. Accents come apart from their letters first.
_FILLER = re.compile(r"[\s_\-\ufe0e\ufe0f\u0300-\u036f]")
_STROKED = str.maketrans("đłø", "dlo")  # which Unicode does not take apart
_RANK_WORDS = "ace king queen jack ten nine eight seven six five four three two".split()  # noqa: SIM905
_ENGLISH = CardWords(
    {rank: [word, "t"] if rank == "10" else [word] for rank, word in zip(RANKS, _RANK_WORDS, strict=True)},
    {suit: [suit, suit[:-1], letter] for letter, suit in SUITS.items()},
    ["joker"],
)


def _plain(text: str) -> str:
    return _FILLER.sub("", unicodedata.normalize("NFD", text.lower())).translate(_STROKED)


def spellings(words: CardWords) -> dict[str, Card]:
    """Every way to type a card with these words, or with a rank's letter or a suit's symbol in place of one."""
    found = dict.fromkeys(map(_plain, words.joker), JOKER)
    for rank, (letter, suit) in product(RANKS, SUITS.items()):
        ranks, suits = (rank, *words.ranks[rank]), (*words.suits[suit], *_SYMBOLS[suit])
        for said in product(map(_plain, ranks), map(_plain, suits)):
            found |= dict.fromkeys(("".join(said), "".join(reversed(said)), "of".join(said)), rank + letter)
    return found


_SPELLINGS = spellings(_ENGLISH)


def read_card(text: str, other_spellings: Mapping[str, Card] = {}) -> Card | None:
    """The card that a person means by `as`, `TH`, `♠A` or `ace of spades`. No other language overrules those."""
    typed = _plain(text)
    return _SPELLINGS.get(typed) or other_spellings.get(typed)
