import secrets
from collections.abc import Collection, Sequence
from datetime import timedelta
from hashlib import sha256
from typing import Any

from players import problems
from players.models import Player, Token
from vatra_service.common import clock
from vatra_service.common.batching import Batched
from vatra_service.common.compiled import Among, CompiledQuery

UNUSED_LIFETIME = timedelta(days=365)
_NOTE_USE_EVERY = timedelta(days=1)  # so that a move writes nothing here
_PLAYER_FIELDS = ("id", "username", "display_name", "guest", "joined_at", "suspended_at")

_find = CompiledQuery(
    lambda: Token.objects.filter(Among("digest")).values_list(
        "digest", "last_used_at", *(f"player__{name}" for name in _PLAYER_FIELDS)
    )
)


def digest_of(token: str) -> str:
    # A token has 256 random bits, so a slow hash would add nothing.
    return sha256(token.encode()).hexdigest()


def issue(player: Player) -> str:
    token = f"vatra_{secrets.token_urlsafe(32)}"
    Token.objects.create(digest=digest_of(token), player=player)
    return token


@Batched
def _look_up(digests: list[str]) -> list[Sequence[Any] | None]:
    found = {row[0]: row[1:] for row in _find(set(digests))}
    return [found.get(digest) for digest in digests]


def bearer_of(digest: str) -> Player:
    row, now = _look_up(digest), clock.now()
    if row is None or now - row[0] > UNUSED_LIFETIME:
        raise problems.bad_token()
    last_used_at, *fields = row
    player = Player.from_db("default", _PLAYER_FIELDS, fields)
    if player.suspended_at:
        raise problems.suspended()
    if now - last_used_at > _NOTE_USE_EVERY:
        Token.objects.filter(digest=digest).update(last_used_at=now)
    return player


def still_valid(digests: Collection[str]) -> set[str]:
    tokens = Token.objects.filter(digest__in=digests, player__suspended_at=None)
    return set(tokens.values_list("digest", flat=True))


def revoke(digest: str) -> None:
    Token.objects.filter(digest=digest).delete()


def revoke_all(player: Player, but: str | None = None) -> None:
    Token.objects.filter(player=player).exclude(digest=but).delete()
