"""Calling Fire, and slamming."""

from typing import Any

from django.http import HttpResponse
from rest_framework.request import Request

from games.api import inputs
from games.api.base import PlayRoute
from games.api.reference import ANY_MOVE, documented_move
from games.rules import commands as c
from games.rules.refusals import Refusal, Why
from vatra_service.api.handoff import Work
from vatra_service.api.problems import Problem
from vatra_service.common.rates import RateExceeded


def is_the_racers_fault(error: Exception) -> bool:
    return isinstance(error, Refusal) or (isinstance(error, Problem) and error.kind.status in (400, 404))


class RaceRoute(PlayRoute):
    """Only refusals are counted, so that a first slam is never throttled."""

    writing = Work.RACE

    def check_throttles(self, request: Request) -> None:
        pass

    def handle_exception(self, exc: Exception) -> Any:
        if is_the_racers_fault(exc):
            try:
                super().check_throttles(self.request)
            except RateExceeded as throttled:
                exc = throttled
        return super().handle_exception(exc)


class Fire(RaceRoute):
    @documented_move(
        "call_fire", "Call Fire", *ANY_MOVE, Why.ALREADY_SLAMMED, Why.HOLDS_TRAVELING_CARD, Why.NO_FOUR_OF_A_KIND
    )
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """In turn or not. If someone else has just called, yours counts as a slam."""
        return self.make(c.CallFire)


class Slam(RaceRoute):
    @documented_move("slam", "Slam the table", *ANY_MOVE, Why.ALREADY_SLAMMED, Why.WRONG_FIRE_ID, body=inputs.Slam)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """`reaction_ms` counts instead of the time that the server measures, as far as the lag allowance.

        The server's own delays are forgiven on top of that.
        """
        return self.make(c.SlamTable, inputs.Slam)
