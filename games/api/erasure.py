from rest_framework.request import Request
from rest_framework.response import Response

from games.services import departures
from players import accounts
from players.api.authentication import caller
from players.api.inputs import password_field
from vatra_service.common.inputs import Body
from vatra_service.common.schema import documented
from vatra_service.common.views import ApiView


class Erasure(Body):
    password = password_field(required=False, help_text="Not for guests.")


class Erase(ApiView):
    @documented("erase_me", "Erase your account", tag="Players", answer=None, status=204, body=Erasure)
    def post(self, request: Request) -> Response:
        """You leave your open games and become anonymous everywhere. What you owe or are owed is forgiven."""
        player, password = caller(request), self.body(Erasure).get("password")
        if not player.guest:
            accounts.require_password(player, password, field="password")
        departures.erase(player)
        return Response(status=204)
