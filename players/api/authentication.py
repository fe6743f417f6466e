from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from players import problems, rates, tokens
from players.models import Player
from players.tokens import Bearer
from vatra_service.api.handoff import CALLER
from vatra_service.api.problems import Problem
from vatra_service.common.rates import client_address


class BearerToken(BaseAuthentication):
    """Sets `request.user` to the player, and `request.auth` to the token's `Bearer`."""

    def authenticate(self, request: Request) -> tuple[Player, Bearer] | None:
        header = request.META.get("HTTP_AUTHORIZATION", "").strip()
        if not header:
            return None
        scheme, _, token = header.partition(" ")
        digest = tokens.digest_of(token.strip())
        try:
            if scheme.lower() != "bearer":
                raise problems.sign_in_first()
            bearer = tokens.bearer_of(digest)
        except Problem:
            rates.BAD_TOKENS.take(client_address(request))
            raise
        request.META[CALLER] = str(bearer.player.pk)
        return bearer.player, bearer


class BearerTokenScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def caller(request: Request) -> Player:
    """The player who made a request that needs one."""
    if not isinstance(request.user, Player):
        raise problems.sign_in_first()
    return request.user


def token_digest(request: Request) -> str:
    assert isinstance(request.auth, Bearer)
    return request.auth.digest


def is_shut_out(request: Request) -> bool:
    return isinstance(request.auth, Bearer) and request.auth.shut_out


def optional_caller(request: Request) -> Player | None:
    return request.user if isinstance(request.user, Player) else None


def caller_id(request: Request) -> str | None:
    return str(request.user.pk) if request.user else None
