import unicodedata
from typing import Literal

from django.contrib.auth.hashers import Argon2PasswordHasher, make_password

_FORMS: tuple[Literal["NFC", "NFD"], ...] = ("NFC", "NFD")


class Hasher(Argon2PasswordHasher):
    """Argon2id, a little above OWASP's minimum. Django's defaults would use whole cores and delay slams."""

    memory_cost = 19 * 1024
    time_cost = 3
    parallelism = 1


def hashed(password: str | None) -> str:
    """Normalises first, because keyboards differ in whether an accented letter is one character or two."""
    return make_password(password and unicodedata.normalize("NFC", password))


def spellings(password: str) -> list[str]:
    """The Unicode forms in which the password may have been hashed. Version 1.0.0 did not normalise it."""
    return list(dict.fromkeys([*(unicodedata.normalize(form, password) for form in _FORMS), password]))
