"""Drawing a punishment, and settling it."""

from django.http import HttpResponse
from rest_framework.request import Request

from games.api import inputs
from games.api.base import PlayRoute
from games.api.reference import ANY_MOVE, IN_TURN, documented_move
from games.rules import commands as c
from games.rules.refusals import Why


class NameCard(PlayRoute):
    @documented_move("name_card", "Name the card that ends your punishment", *IN_TURN, body=inputs.CardToName)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        return self.make(c.NameCard, inputs.CardToName)


class Reveal(PlayRoute):
    @documented_move("reveal", "Turn the punishment deck", *IN_TURN, body=inputs.Reveal)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        return self.make(c.Reveal, inputs.Reveal)


class Settle(PlayRoute):
    @documented_move(
        "settle", "Settle the punishment", *ANY_MOVE, Why.NOT_ALLOWED, Why.ALREADY_SETTLED, body=inputs.Settlement
    )
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """For the winner, or for the loser when a bot won."""
        return self.make(c.Settle, inputs.Settlement)
