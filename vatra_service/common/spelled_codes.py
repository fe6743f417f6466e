"""Codes that people read off a screen or a card, and type."""

import re
from random import Random, SystemRandom

from vatra_service.common import text

# No look-alikes such as 0 and O, and no vowels, so that no code spells a word.
_ALPHABET = "23456789BCDFGHJKMNPQRSTVWXZ"


def generate(length: int, chance: Random | None = None) -> str:
    choose = (chance or SystemRandom()).choice
    return "".join(choose(_ALPHABET) for _ in range(length))


def in_link(typed: str, length: int) -> str | None:
    """The code of this length in what someone typed or pasted, which may be a whole link with `?code=`."""
    found = re.search(r"[?&]code=([^&#]+)", typed, re.IGNORECASE)
    code = normalise(found[1] if found else typed)
    return code if re.fullmatch(f"[0-9A-Z]{{{length}}}", code) else None


def normalise(typed: str) -> str:
    return re.sub(r"[\s\-\u2010-\u2015]|%20", "", text.visible(typed)).upper()
