"""Making, listing and revoking your tokens."""

from uuid import UUID

from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from players import scoped_tokens, tokens
from players.api import inputs
from players.api.authentication import bearer_of, caller, token_digest
from players.api.permissions import SignedIn
from players.api.shapes import IssuedToken, TokenView
from players.api.views import documented
from players.models import Scope, Token
from players.problems import TOO_MANY_TOKENS
from vatra_service.api.paging import PageQuery, page, page_of
from vatra_service.api.problems import KEY_REUSED, NOT_ALLOWED, NOT_FOUND
from vatra_service.api.schema import IDEMPOTENCY_KEY
from vatra_service.api.shapes import timestamp
from vatra_service.api.views import ApiView
from vatra_service.common import clock

_TOKEN_ID = OpenApiParameter("token_id", {"type": "string", "format": "uuid"}, OpenApiParameter.PATH)


class OwnTokens(ApiView):
    permission_classes = (SignedIn,)
    reading_scopes = ()

    @documented("list_tokens", "List your tokens", answer=page_of(TokenView), parameters=[PageQuery])
    def get(self, request: Request) -> Response:
        """Newest first, those from signing in too."""
        working = caller(request).tokens.filter(last_used_at__gte=clock.now() - tokens.UNUSED_LIFETIME)
        return Response(page(self, working, ("-created_at", "-digest"), lambda found: [*map(self._view, found)]))

    def _view(self, token: Token) -> TokenView:
        times = timestamp(token.created_at), timestamp(token.last_used_at)
        scope = Scope(token.scope) if token.scope else None
        return TokenView(token.id, token.name or None, scope, *times, token.digest == token_digest(self.request))

    @documented(
        "create_token",
        "Make a token for a program",
        answer=IssuedToken,
        status=201,
        body=inputs.NewToken,
        parameters=[IDEMPOTENCY_KEY],
        refusals=[NOT_ALLOWED, TOO_MANY_TOKENS, KEY_REUSED],
    )
    def post(self, request: Request) -> Response:
        """A request beyond the token's `scope` gets `out_of_scope`. A new password ends the token.

        A repeat with the same `Idempotency-Key` gives the same token, unless one of your tokens has been revoked since.
        """
        wanted = self.body(inputs.NewToken)
        token, stored, replayed = scoped_tokens.issue(bearer_of(request), **wanted, request_key=self.idempotency_key())
        answer = IssuedToken(stored.id, stored.name, Scope(stored.scope), timestamp(stored.created_at), token)
        return Response(answer, status=201, headers={"Idempotent-Replayed": "true"} if replayed else None)


class OwnToken(ApiView):
    @documented("revoke_token", "Revoke a token", answer=None, status=204, parameters=[_TOKEN_ID], refusals=[NOT_FOUND])
    def delete(self, request: Request, token_id: str) -> Response:
        player = caller(request)
        token = player.tokens.filter(digest__startswith=UUID(token_id).hex).first()
        if token is None:
            raise NOT_FOUND(_("You have no such token. It may have been revoked already."))
        tokens.revoke(player, token.digest)
        return Response(status=204)
