"""The providers' accounts that you have linked to your player."""

from uuid import UUID

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from oidc import links, problems
from oidc.api import inputs
from oidc.shapes import LinkedAccountView, linked_accounts
from oidc.signed import Proof
from players.api.authentication import caller, token_digest
from players.api.permissions import SignedIn
from players.api.views import documented
from players.models import Player
from players.problems import BAD_CREDENTIALS
from vatra_service.api.problems import NOT_ALLOWED, NOT_FOUND
from vatra_service.api.shapes import Shape
from vatra_service.api.views import ApiView

_PROVIDER_ID = OpenApiParameter("provider_id", {"type": "string", "format": "uuid"}, OpenApiParameter.PATH)


class SignInMethods(Shape, frozen=True):
    """`card`: you have a club member's printed card, whose code can be used again and again."""

    password: bool
    card: bool
    linked_accounts: list[LinkedAccountView]


def _methods(player: Player) -> SignInMethods:
    return SignInMethods(player.has_usable_password(), links.has_a_card(player), linked_accounts(player))


class OwnSignInMethods(ApiView):
    permission_classes = (SignedIn,)
    reading_scopes = ()

    @documented("get_sign_in_methods", "Read how you can sign in", answer=SignInMethods)
    def get(self, request: Request) -> Response:
        return Response(_methods(caller(request)))


class OwnLinks(ApiView):
    @documented(
        "link_account",
        "Link a provider's account",
        answer=SignInMethods,
        body=inputs.NewLink,
        refusals=[BAD_CREDENTIALS, NOT_ALLOWED, NOT_FOUND, problems.ALREADY_LINKED],
    )
    def post(self, request: Request) -> Response:
        """You can then sign in with that account. If the club counts that provider's accounts as members, you become a
        private member.
        """
        player, fields = caller(request), self.body(inputs.NewLink)
        links.link(player, token_digest(request), Proof.decode(fields["proof"]), fields.get("current_password"))
        return Response(_methods(player))


class OwnLink(ApiView):
    @documented(
        "unlink_account",
        "Unlink a provider's account",
        answer=None,
        status=204,
        parameters=[_PROVIDER_ID],
        refusals=[NOT_FOUND, problems.LAST_WAY_IN],
    )
    def delete(self, request: Request, provider_id: str) -> Response:
        """A membership that came with the link ends with it."""
        links.unlink(caller(request), UUID(provider_id))
        return Response(status=204)
