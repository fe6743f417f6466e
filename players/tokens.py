import secrets
from collections.abc import Collection
from datetime import timedelta
from hashlib import sha256

from django.db.models import CharField

from players import problems
from players.models import Player, Token
from vatra_service.common import clock
from vatra_service.common.compiled import CompiledQuery, Parameter

UNUSED_LIFETIME = timedelta(days=365)
_NOTE_USE_EVERY = timedelta(days=1)  # so that a move writes nothing here
_PLAYER_FIELDS = ("id", "username", "display_name", "guest", "joined_at", "suspended_at")
_REMEMBER_MS = 600_000
_MOST_REMEMBERED = 20_000

_recent_bearers: dict[str, tuple[Player, int]] = {}
_find = CompiledQuery(
    lambda: Token.objects.filter(digest=Parameter(CharField())).values_list(
        "last_used_at", *(f"player__{name}" for name in _PLAYER_FIELDS)
    )
)


def digest_of(token: str) -> str:
    # A token has 256 random bits, so a slow hash would add nothing.
    return sha256(token.encode()).hexdigest()


def issue(player: Player) -> str:
    token = f"vatra_{secrets.token_urlsafe(32)}"
    Token.objects.create(digest=digest_of(token), player=player)
    return token


def bearer_of(digest: str) -> Player:
    rows, now = _find(digest), clock.now()
    if not rows or now - rows[0][0] > UNUSED_LIFETIME:
        _recent_bearers.pop(digest, None)
        raise problems.bad_token()
    last_used_at, *fields = rows[0]
    player = Player.from_db("default", _PLAYER_FIELDS, fields)
    if player.suspended_at:
        _recent_bearers.pop(digest, None)
        raise problems.suspended()
    if now - last_used_at > _NOTE_USE_EVERY:
        Token.objects.filter(digest=digest).update(last_used_at=now)
    _recent_bearers[digest] = (player, clock.now_ms() + _REMEMBER_MS)
    if len(_recent_bearers) > _MOST_REMEMBERED:
        _recent_bearers.clear()
    return player


def recent_bearer_of(digest: str) -> Player | None:
    """Without a query, so the token may have been revoked since. Whoever relies on this must check that."""
    player, until = _recent_bearers.get(digest, (None, 0))
    return player if clock.now_ms() < until else None


def still_valid(digests: Collection[str]) -> set[str]:
    tokens = Token.objects.filter(digest__in=digests, player__suspended_at=None)
    return set(tokens.values_list("digest", flat=True))


def revoke(digest: str) -> None:
    Token.objects.filter(digest=digest).delete()


def revoke_all(player: Player, but: str | None = None) -> None:
    Token.objects.filter(player=player).exclude(digest=but).delete()
