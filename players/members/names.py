"""What is made of a member's name: a username, and the forms in which two names are compared."""

import hashlib
import re
from collections.abc import Iterable

from anyascii import anyascii

_LONGEST_USERNAME = 30


def digest(name: str) -> str:
    """Ignores case and the order of words. A membership stores this, so that only the account holds the name."""
    words = sorted(re.split(r"[\s,]+", name.casefold()))
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:32] if name else ""


def loosely(name: str) -> str:
    """A form for comparing names that also ignores accents and punctuation, so it matches the name's username too."""
    return " ".join(sorted(_words(name))) or name


def plain_username(name: str) -> str:
    username = "-".join(_words(name))[:_LONGEST_USERNAME].rstrip("-")
    return username if len(username) > 1 else f"member-{username}".rstrip("-")


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", anyascii(name).lower().replace("'", ""))


class Usernames:
    """Gives out free usernames, with a number for a namesake."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._last_number: dict[str, int] = {}

    def claim(self, name: str) -> str:
        username = plain = plain_username(name)
        while username in self._taken:
            number = self._last_number[plain] = self._last_number.get(plain, 1) + 1
            username = f"{plain[: _LONGEST_USERNAME - len(str(number)) - 1].rstrip('-')}-{number}"
        self._taken.add(username)
        return username
