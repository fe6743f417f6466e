from django.contrib.auth.hashers import Argon2PasswordHasher


class Hasher(Argon2PasswordHasher):
    """Argon2id, a little above OWASP's minimum. Django's own settings would take whole cores from a race."""

    memory_cost = 19 * 1024
    time_cost = 3
    parallelism = 1
