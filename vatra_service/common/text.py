import re
import unicodedata

_WHITE_SPACE = re.compile(r"[\t\n\v\f\r\x85\u2028\u2029]+")
# Controls, lone surrogates, direction overrides and isolates, and the byte-order mark. Joiners stay: scripts need them.
_UNWANTED = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufeff]")


def clean(text: str) -> str:
    """One line that is safe to store and to show beside other text. Empty if nothing of it could be seen."""
    line = _UNWANTED.sub("", _WHITE_SPACE.sub(" ", text)).strip()
    return line if any(unicodedata.category(character) not in ("Cf", "Zs") for character in line) else ""
