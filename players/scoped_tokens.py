"""Tokens that a player makes for a program, each limited to one scope."""

import secrets
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from players import accounts, problems, tokens
from players.models import Player, Scope, Token
from vatra_service.api.problems import NOT_ALLOWED, key_reused
from vatra_service.common import clock

MOST_FOR_A_PLAYER = 50
_REPEATABLE_FOR = timedelta(hours=24)


class Issued(NamedTuple):
    token: str
    stored: Token
    replayed: bool


@transaction.atomic
def issue(bearer: tokens.Bearer, name: str, scope: Scope, request_key: str | None = None) -> Issued:
    player = accounts.lock(bearer.player)
    tokens.require_valid(bearer.digest)  # under the lock, or the new token could escape a revocation of all tokens
    token = _derived_token(player, f"{bearer.digest} {request_key}") if request_key else _random_token()
    if earlier := Token.objects.filter(digest=tokens.digest_of(token)).first():
        if clock.now() - earlier.created_at > _REPEATABLE_FOR:
            token = _random_token()
        elif (earlier.name, earlier.scope) == (name, scope):
            return Issued(token, earlier, replayed=True)
        else:
            raise key_reused()
    _require_allowed(player, scope)
    return Issued(token, player.tokens.create(digest=tokens.digest_of(token), name=name, scope=scope), replayed=False)


def require_feed_permission(player: Player) -> None:
    if not player.has_perm("notifications.read_feed"):
        raise NOT_ALLOWED(_("You may not read the club's feed. Ask the server's staff."))


def _random_token() -> str:
    return tokens.encode(secrets.token_bytes(32))


def _derived_token(player: Player, request: str) -> str:
    """A repeated request derives the same token, which is not stored. After a revocation it derives a new one."""
    return tokens.encode(salted_hmac(__name__, f"{player.revocations} {request}", algorithm="sha256").digest())


def _require_allowed(player: Player, scope: Scope) -> None:
    if scope is Scope.FEED:
        require_feed_permission(player)
    if player.tokens.exclude(scope="").count() >= MOST_FOR_A_PLAYER:
        sentence = _("You have %(most)s tokens for programs. Revoke one first.")
        raise problems.TOO_MANY_TOKENS(sentence, {"most": MOST_FOR_A_PLAYER})
