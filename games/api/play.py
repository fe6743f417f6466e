"""The moves."""

from functools import partial
from typing import Any

from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from games.api import inputs, reference
from games.api.base import GameRoute
from games.rules import commands as c
from games.rules.refusals import Refusal, Why
from vatra_service.common.problems import Problem

documented = partial(reference.documented, tag="Play")
_ANY_MOVE = (Why.NOT_SEATED, Why.WRONG_PHASE)
_IN_TURN = (*_ANY_MOVE, Why.NOT_YOUR_TURN)


class Pass(GameRoute):
    @documented(
        "pass_card",
        "Pass a card to the left",
        *_IN_TURN,
        Why.OFFER_PENDING,
        Why.CARD_NOT_HELD,
        Why.CARD_WAS_REFUSED,
        body=inputs.CardToPass,
    )
    def post(self, request: Request, game_id: str) -> Response:
        """With the traveling card a pass is first an offer, unless it follows a refusal."""
        return self.make(c.PassCard, inputs.CardToPass)


class Accept(GameRoute):
    @documented("accept", "Accept the offered card", *_IN_TURN, Why.NO_OFFER)
    def post(self, request: Request, game_id: str) -> Response:
        return self.make(c.Accept)


class Refuse(GameRoute):
    @documented("refuse", "Refuse the offered card", *_IN_TURN, Why.NO_OFFER)
    def post(self, request: Request, game_id: str) -> Response:
        """The giver must then pass a different card, which cannot be refused."""
        return self.make(c.Refuse)


class RaceRoute(GameRoute):
    """Only refusals are counted, so that a first slam is never throttled."""

    def check_throttles(self, request: Request) -> None:
        pass

    def handle_exception(self, exc: Exception) -> Any:
        if isinstance(exc, Refusal | ValidationError) or (
            isinstance(exc, Problem) and exc.details.status in (400, 404)
        ):
            try:
                super().check_throttles(self.request)
            except Problem as throttled:
                exc = throttled
        return super().handle_exception(exc)


class Fire(RaceRoute):
    @documented(
        "call_fire", "Call Fire", *_ANY_MOVE, Why.ALREADY_SLAMMED, Why.HOLDS_TRAVELING_CARD, Why.NO_FOUR_OF_A_KIND
    )
    def post(self, request: Request, game_id: str) -> Response:
        """In turn or not. If someone else has just called, yours counts as a slam."""
        return self.make(c.CallFire)


class Slam(RaceRoute):
    @documented("slam", "Slam the table", *_ANY_MOVE, Why.ALREADY_SLAMMED, Why.WRONG_FIRE_ID, body=inputs.Slam)
    def post(self, request: Request, game_id: str) -> Response:
        """`reaction_ms` counts instead of the time that the server measures, as far as the lag allowance."""
        return self.make(c.SlamTable, inputs.Slam)


class Resume(GameRoute):
    @documented("resume", "Take your seat back from autopilot", *_ANY_MOVE)
    def post(self, request: Request, game_id: str) -> Response:
        return self.make(c.Resume)


class NameCard(GameRoute):
    @documented("name_card", "Name the card that ends your punishment", *_IN_TURN, body=inputs.CardToName)
    def post(self, request: Request, game_id: str) -> Response:
        return self.make(c.NameCard, inputs.CardToName)


class Reveal(GameRoute):
    @documented("reveal", "Turn the punishment deck", *_IN_TURN, body=inputs.Reveal)
    def post(self, request: Request, game_id: str) -> Response:
        return self.make(c.Reveal, inputs.Reveal)


class Settle(GameRoute):
    @documented(
        "settle", "Settle the punishment", *_ANY_MOVE, Why.NOT_ALLOWED, Why.ALREADY_SETTLED, body=inputs.Settlement
    )
    def post(self, request: Request, game_id: str) -> Response:
        """For the winner, or for the loser when a bot won."""
        return self.make(c.Settle, inputs.Settlement)
