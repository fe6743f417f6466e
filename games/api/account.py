"""Your own account. It is here because changing it reaches into your games."""

from rest_framework.request import Request
from rest_framework.response import Response

from games.services import account_effects
from players import accounts
from players.api.authentication import caller
from players.api.inputs import AccountChanges, password_field
from players.api.permissions import SignedIn
from players.api.shapes import PlayerView, player_view
from players.api.throttles import charge
from players.api.views import documented
from players.problems import REGISTRATION_CLOSED, USERNAME_TAKEN
from vatra_service.api.inputs import Body
from vatra_service.api.views import ApiView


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
        refusals=[REGISTRATION_CLOSED, USERNAME_TAKEN],
    )
    def patch(self, request: Request) -> Response:
        """A guest who sets a username and a password becomes a full player. A new password ends all other tokens."""
        changes = self.body(AccountChanges)
        before = caller(request)
        player = accounts.update(before, str(request.auth), **changes)
        if (player.username, player.display_name) != (before.username, before.display_name):
            charge(request, account_effects.announce_rename(player))
        return Response(player_view(player))


class Erasure(Body):
    password = password_field(required=False, help_text="Not for guests.")


class Erase(ApiView):
    @documented("erase_me", "Erase your account", answer=None, status=204, body=Erasure)
    def post(self, request: Request) -> Response:
        """You leave your open games and become anonymous everywhere. What you owe or are owed is forgiven."""
        player, password = caller(request), self.body(Erasure).get("password")
        if not player.guest:
            accounts.require_password(player, password, field="password")
        account_effects.erase(player)
        return Response(status=204)
