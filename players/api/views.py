from functools import partial

from django.utils.translation import gettext_lazy as _
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from players import accounts, rates, tokens
from players.api import inputs
from players.api.shapes import PlayerView, Session, player_view
from players.models import Player
from players.problems import BAD_CREDENTIALS, REGISTRATION_CLOSED, USERNAME_TAKEN
from vatra_service.api import schema
from vatra_service.api.problems import NOT_FOUND
from vatra_service.api.views import ApiView
from vatra_service.common.rates import client_address

documented = partial(schema.documented, tag="Players")
gives_a_token = partial(documented, answer=Session, status=201)


def player_named(username: str) -> Player:
    player = Player.objects.named(username).first()
    if player is None:
        raise NOT_FOUND(_("No player has that username."))
    return player


def _session(player: Player, token: str) -> Response:
    return Response(Session(player_view(player), token), status=201)


class Players(ApiView):
    permission_classes = (AllowAny,)

    @gives_a_token("register", "Make an account", body=inputs.NewPlayer, refusals=[REGISTRATION_CLOSED, USERNAME_TAKEN])
    def post(self, request: Request) -> Response:
        fields = self.body(inputs.NewPlayer)
        rates.NEW_PLAYERS.take(client_address(request))
        return _session(*accounts.register(**fields))


class Guests(ApiView):
    permission_classes = (AllowAny,)

    @gives_a_token("create_guest", "Play without an account", body=inputs.NewGuest, refusals=[REGISTRATION_CLOSED])
    def post(self, request: Request) -> Response:
        fields = self.body(inputs.NewGuest)
        rates.NEW_PLAYERS.take(client_address(request))
        return _session(*accounts.admit_guest(**fields))


class Tokens(ApiView):
    permission_classes = (AllowAny,)

    @gives_a_token("sign_in", "Sign in", body=inputs.Credentials, refusals=[BAD_CREDENTIALS])
    def post(self, request: Request) -> Response:
        credentials = self.body(inputs.Credentials)
        with rates.signing_in(credentials["username"], client_address(request)):
            return _session(*accounts.sign_in(**credentials))


class CurrentToken(ApiView):
    @documented("sign_out", "Revoke this token", answer=None, status=204)
    def delete(self, request: Request) -> Response:
        tokens.revoke(str(request.auth))
        return Response(status=204)


class PlayerDetail(ApiView):
    @documented("get_player", "Look up a player", answer=PlayerView, refusals=[NOT_FOUND])
    def get(self, request: Request, username: str) -> Response:
        return Response(player_view(player_named(username)))
