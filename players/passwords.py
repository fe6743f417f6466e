import unicodedata
from typing import Literal

from django.contrib.auth.hashers import Argon2PasswordHasher, make_password

_FORMS: tuple[Literal["NFC", "NFD"], ...] = ("NFC", "NFD")


class Hasher(Argon2PasswordHasher):
    """Argon2id, a little above OWASP's minimum. Django's own settings would take whole cores from a race."""

    memory_cost = 19 * 1024
    time_cost = 3
    parallelism = 1


def hashed(password: str | None) -> str:
    """Keyboards differ in whether they send an accent with its letter or after it."""
    return make_password(password and unicodedata.normalize("NFC", password))


def spellings(password: str) -> list[str]:
    """What may have been hashed. 1.0.0 took a password as it came."""
    return list(dict.fromkeys([*(unicodedata.normalize(form, password) for form in _FORMS), password]))
