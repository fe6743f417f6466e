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
    """One line that is safe to store and to show beside other text. Empty if nothing of it could be seen."""
    line = _UNWANTED.sub("", _WHITE_SPACE.sub(" ", text)).strip()
    return line if visible(line) else ""


def visible(text: str) -> str:
    return _BLANK.sub(" ", _INVISIBLE.sub("", text)).strip()


@lru_cache(maxsize=4096)  # each view of a tournament compares all its entrants' names
def skeleton(text: str) -> str:
    """The same for texts that could be taken for each other, by Unicode's list of confusable characters."""
    letters = unicodedata.normalize("NFKD", visible(text))
    # Twice, as a capital I passes for an l, and the m of a capital M for an rn.
    return "".join(map(_prototype, "".join(map(_prototype, letters)).casefold()))


@lru_cache(maxsize=4096)
def _prototype(character: str) -> str:
    """The list ties each character to its prototype, and a prototype to all who pass for it."""
    match _look_alikes(character):
        case [other] if len(other) > 1 or len(_look_alikes(other)) > 1 or other < character:
            return other
    return character


def _look_alikes(character: str) -> list[str]:
    found = is_confusable(character, greedy=True) or []
    return [visible(each["c"]) for entry in found for each in entry["homoglyphs"]]
