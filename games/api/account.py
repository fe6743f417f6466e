"""Your own account. It is here because changing it reaches into your games."""

from django.http import StreamingHttpResponse
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.services import account_effects, adoption
from games.services.lobby import TOO_MANY_GAMES
from games.stats import exports
from oidc import links
from oidc.api.inputs import proof_field
from oidc.signed import Proof
from players import accounts, rates
from players.api.authentication import caller, reader_of, token_digest
from players.api.inputs import AccountChanges, password_field
from players.api.permissions import SignedIn
from players.api.shapes import PlayerView, player_view
from players.api.throttles import charge
from players.api.views import documented
from players.problems import BAD_CREDENTIALS, REGISTRATION_CLOSED, SHARED_A_GAME, USERNAME_TAKEN
from vatra_service.api.downloads import download
from vatra_service.api.handoff import Work
from vatra_service.api.inputs import Body
from vatra_service.api.problems import NOT_ALLOWED, InvalidFields
from vatra_service.api.views import ApiView, base_url
from vatra_service.common.rates import client_address


class Me(ApiView):
    permission_classes = (SignedIn,)

    @documented("get_me", "Read your account", answer=PlayerView)
    def get(self, request: Request) -> Response:
        return Response(player_view(caller(request)))

    @documented(
        "update_me",
        "Change your account",
        answer=PlayerView,
        body=AccountChanges,
        refusals=[REGISTRATION_CLOSED, USERNAME_TAKEN, NOT_ALLOWED],
    )
    def patch(self, request: Request) -> Response:
        """A guest who sets `username` and `password` becomes a registered player, and keeps their games and tokens.

        To change a password, send `password` and `current_password`. That ends all your other tokens, and a club
        member's printed card.
        """
        changes = self.body(AccountChanges)
        before = caller(request)
        if before.guest and "username" in changes:  # as limited as any other way to register, or to guess usernames
            rates.NEW_PLAYERS.take(client_address(request))
        player = accounts.update(before, token_digest(request), **changes)
        if (player.username, player.display_name) != (before.username, before.display_name):
            charge(request, account_effects.announce_rename(player, player.display_name != before.display_name))
        return Response(player_view(player))


class Adoption(Body):
    token = serializers.CharField(help_text="The guest's token.")


class Adopt(ApiView):
    @documented(
        "adopt_guest",
        "Take over a guest's games",
        answer=PlayerView,
        body=Adoption,
        refusals=[NOT_ALLOWED, SHARED_A_GAME, TOO_MANY_GAMES],
    )
    def post(self, request: Request) -> Response:
        """The guest's seats, hosting, punishments, circles, bans and history become yours, and the guest is deleted.
        Their finished games stay unrated. If you both entered a tournament, the two entries become one.

        `shared_a_game` means that you both sat at one table, or that one of you was banned where the other sat.
        """
        player, token = caller(request), self.body(Adoption)["token"]
        if player.guest:
            raise NOT_ALLOWED(_("Only a registered player can take over a guest. Sign in first."))
        if player.automated:
            raise NOT_ALLOWED(_("A program's account cannot take over a guest."))
        try:
            charge(request, adoption.adopt(player, token))
        except InvalidFields:
            rates.BAD_TOKENS.take(client_address(request))
            raise
        return Response(player_view(player))


class Export(ApiView):
    permission_classes = (SignedIn,)
    reading = Work.SLOW
    reading_scopes = ()

    @documented("export_me", "Download your data", answer=exports.Export)
    def get(self, request: Request) -> StreamingHttpResponse:
        """Needs a token from signing in. A token with a scope gets `out_of_scope`."""
        player = caller(request)
        chunks = exports.chunks(player, reader_of(request), base_url(request))
        return download(f"vatra-{player.username}.json", "application/json", chunks)


class Erasure(Body):
    password = password_field(required=False, help_text="Your password, if your account has one.")
    proof = proof_field(required=False)


class Erase(ApiView):
    @documented("erase_me", "Erase your account", answer=None, status=204, body=Erasure, refusals=[BAD_CREDENTIALS])
    def post(self, request: Request) -> Response:
        """You leave your open games and become anonymous everywhere. What you owe or are owed is forgiven.

        An account without a password gives the `proof` of an account that it has linked.
        """
        player, fields = caller(request), self.body(Erasure)
        if "proof" in fields and not player.has_usable_password():
            links.require_own(player, Proof.decode(fields["proof"]))
        elif not player.guest:
            accounts.require_password(player, fields.get("password"), field="password")
        account_effects.erase(player)
        return Response(status=204)
