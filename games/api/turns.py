"""The moves of passing."""

from django.http import HttpResponse
from rest_framework.request import Request

from games.api import inputs
from games.api.base import PlayRoute
from games.api.reference import ANY_MOVE, IN_TURN, documented_move
from games.rules import commands as c
from games.rules.refusals import Why


class Pass(PlayRoute):
    @documented_move(
        "pass_card",
        "Pass a card to the left",
        *IN_TURN,
        Why.OFFER_PENDING,
        Why.CARD_NOT_HELD,
        Why.CARD_WAS_REFUSED,
        body=inputs.CardToPass,
    )
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """With the traveling card a pass is first an offer, unless it follows a refusal."""
        return self.make(c.PassCard, inputs.CardToPass)


class Accept(PlayRoute):
    @documented_move("accept", "Accept the offered card", *IN_TURN, Why.NO_OFFER)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        return self.make(c.Accept)


class Refuse(PlayRoute):
    @documented_move("refuse", "Refuse the offered card", *IN_TURN, Why.NO_OFFER)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """The giver must then pass a different card, which cannot be refused."""
        return self.make(c.Refuse)


class Resume(PlayRoute):
    @documented_move("resume", "Take your seat back from autopilot", *ANY_MOVE)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        return self.make(c.Resume)
