import re
import unicodedata
from functools import lru_cache

import regex
from confusable_homoglyphs.confusables import is_confusable

_WHITE_SPACE = re.compile(r"[\t\n\v\f\r\x85\u2028\u2029]+")
# Controls, lone surrogates, direction overrides and isolates, and the byte-order mark. Joiners stay: scripts need them.
_UNWANTED = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufeff]")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Format}]")
_BLANK = regex.compile(r"[\s\N{BRAILLE PATTERN BLANK}\N{MUSICAL SYMBOL NULL NOTEHEAD}]+")


def clean(text: str) -> str:
    """Makes the text one line that is safe to store and show. Returns "" if all its characters are invisible."""
    line = _UNWANTED.sub("", _WHITE_SPACE.sub(" ", text)).strip()
    return line if visible(line) else ""


def visible(text: str) -> str:
    return _BLANK.sub(" ", _INVISIBLE.sub("", text)).strip()


@lru_cache(maxsize=4096)  # each view of a tournament compares all its entrants' names
def skeleton(text: str) -> str:
    """A key that is equal for texts that look alike, by Unicode's list of confusable characters (UTS 39)."""
    letters = unicodedata.normalize("NFKD", visible(text))
    # Map both before and after case folding: "I" looks like "l", and "M" folds to "m", which looks like "rn".
    return "".join(map(_prototype, "".join(map(_prototype, letters)).casefold()))


@lru_cache(maxsize=4096)
def _prototype(character: str) -> str:
    """The character that stands for all that look like this one. The library's list links them in both directions."""
    match _look_alikes(character):
        case [other] if len(other) > 1 or len(_look_alikes(other)) > 1 or other < character:
            return other
    return character


def _look_alikes(character: str) -> list[str]:
    found = is_confusable(character, greedy=True) or []
    return [visible(each["c"]) for entry in found for each in entry["homoglyphs"]]
