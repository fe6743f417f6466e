from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from players import problems, rates, tokens
from players.models import Player, Scope
from players.privacy import Reader
from players.tokens import Bearer
from vatra_service.api.handoff import CALLER
from vatra_service.api.problems import Problem
from vatra_service.common.rates import client_address

_LAST_CHECKED = "vatra.last_checked_bearer"


class BearerToken(BaseAuthentication):
    """Sets `request.user` to the player, and `request.auth` to the token's `Bearer`.

    Scopes are checked here, so that no view can forget to. A view may set `reading_scopes` and `writing_scopes`.
    """

    def authenticate(self, request: Request) -> tuple[Player, Bearer] | None:
        header = request.META.get("HTTP_AUTHORIZATION", "").strip()
        if not header:
            return None
        scheme, _, token = header.partition(" ")
        if scheme.lower() != "bearer":
            rates.BAD_TOKENS.take(client_address(request))
            raise problems.sign_in_first()
        view = request.parser_context["view"]
        bearer = last_checked_bearer(request.META) if getattr(view, "engine_checks_token", False) else None
        bearer = bearer or check_token(tokens.digest_of(token.strip()), client_address(request))
        request.META[CALLER] = str(bearer.player.pk)
        if request.method in SAFE_METHODS:
            bearer.require_scope(*getattr(view, "reading_scopes", (Scope.READ, Scope.PLAY)))
        else:
            bearer.require_scope(*getattr(view, "writing_scopes", ()))
        return bearer.player, bearer


def check_token(digest: str, address: str) -> Bearer:
    try:
        return tokens.bearer_of(digest)
    except Problem:
        rates.BAD_TOKENS.take(address)
        raise


def last_checked_bearer(environ: dict[str, Any]) -> Bearer | None:
    """Makes no query. One request always gets the same answer, whatever other threads forget meanwhile."""
    if _LAST_CHECKED not in environ:
        environ[_LAST_CHECKED] = tokens.as_last_checked(_digest_in(environ))
    bearer: Bearer | None = environ[_LAST_CHECKED]
    return bearer


def forget_token(request: Request) -> None:
    tokens.forget(_digest_in(request.META))


def _digest_in(environ: dict[str, Any]) -> str:
    scheme, _, token = environ.get("HTTP_AUTHORIZATION", "").strip().partition(" ")
    return tokens.digest_of(token.strip()) if scheme.lower() == "bearer" else ""


class BearerTokenScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def caller(request: Request) -> Player:
    """The signed-in player. Refuses a request without a token."""
    if not isinstance(request.user, Player):
        raise problems.sign_in_first()
    return request.user


def bearer_of(request: Request) -> Bearer:
    assert isinstance(request.auth, Bearer)
    return request.auth


def optional_bearer(request: Request) -> Bearer | None:
    return request.auth if isinstance(request.auth, Bearer) else None


def token_digest(request: Request) -> str:
    return bearer_of(request).digest


def is_shut_out(request: Request) -> bool:
    return isinstance(request.auth, Bearer) and request.auth.shut_out


def reader_of(request: Request) -> Reader:
    return request.auth.reader if isinstance(request.auth, Bearer) else Reader()
