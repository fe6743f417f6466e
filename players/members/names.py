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
    """Also ignores accents, punctuation and common respellings: Sara and Sarah, Đuro and Djuro, Ana and Anna."""
    words = (re.sub(r"(?<=d)j|\Bh|([a-z])(?=\1)", "", word) for word in _words(name))
    return " ".join(sorted(words)) or name


def near(name: str) -> set[str]:
    """Two names share one of these if they are loosely the same or, unless they are short, one letter apart."""
    loose = loosely(name)
    return {loose, *(loose[:at] + loose[at + 1 :] for at, each in enumerate(loose) if each.isalpha() and loose[7:])}


def plain_username(name: str) -> str:
    username = "-".join(_words(name))[:_LONGEST_USERNAME].rstrip("-")
    return username if len(username) > 1 else f"member-{username}".rstrip("-")


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", anyascii(name).lower().replace("'", ""))


class Usernames:
    """Gives out free usernames, with a number for a namesake. One that is `reserved` goes only to a row that has it."""

    def __init__(self, taken: Iterable[str], reserved: Iterable[str]) -> None:
        self._taken, self._reserved = set(taken), {each.lower() for each in reserved}
        self._last_number: dict[str, int] = {}

    def claim(self, name: str, given: str) -> str | None:
        if given.lower() in self._taken:
            return None
        username = plain = given or plain_username(name)
        while not given and (username in self._taken or username in self._reserved):
            number = self._last_number[plain] = self._last_number.get(plain, 1) + 1
            username = f"{plain[: _LONGEST_USERNAME - len(str(number)) - 1].rstrip('-')}-{number}"
        self._taken.add(username.lower())
        return username
