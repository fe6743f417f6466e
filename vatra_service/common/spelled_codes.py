"""Codes that people read off a screen or a card, and type."""

import re
from random import Random, SystemRandom

from vatra_service.common import text

# No look-alikes such as 0 and O, and no vowels, so that no code spells a word.
_ALPHABET = "23456789BCDFGHJKMNPQRSTVWXZ"


def generate(length: int, chance: Random | None = None) -> str:
    choose = (chance or SystemRandom()).choice
    return "".join(choose(_ALPHABET) for _ in range(length))


def normalise(typed: str) -> str:
    return re.sub(r"[\s\-\u2010-\u2015]|%20", "", text.visible(typed)).upper()
