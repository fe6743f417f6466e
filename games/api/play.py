"""The moves."""

from contextlib import suppress
from functools import partial
from typing import Any, cast

import msgspec
from django.db import Error
from django.http import HttpResponse
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from games.api import inputs, reference
from games.api.base import GameRoute
from games.live.hub import hub
from games.outbound.views import game_view
from games.rules import commands as c
from games.rules.refusals import Refusal, Why
from games.services import unread_moves
from players import tokens
from vatra_service.common.group_commit import SETTLED_BY_LANE, Provisional, settle
from vatra_service.common.handoff import arrival
from vatra_service.common.inputs import Body
from vatra_service.common.problems import Problem

documented = partial(reference.documented, tag="Play")
_ANY_MOVE = (Why.NOT_SEATED, Why.WRONG_PHASE)
_IN_TURN = (*_ANY_MOVE, Why.NOT_YOUR_TURN)


class TurnRoute(GameRoute):
    """Most requests are these moves, and most of those read nothing and share their write."""

    checks_the_token_itself = True
    _token = ""  # the digest, once the caller has been recognised by it

    def perform_authentication(self, request: Request) -> None:
        self._token = str(request.auth or "")

    def take_turn(self, move: type[c.Move], form: type[Body] = Body) -> HttpResponse:
        draft = self._draft(move, form)
        if draft is None:
            return self._make_carefully(move, form)
        view = msgspec.json.encode(game_view(draft.after, self.viewer))
        answer = Provisional(view, draft, unread_moves.commit, otherwise=partial(self._make_carefully, move, form))
        if SETTLED_BY_LANE not in self.request.META:
            settle([answer])
        return answer

    def _draft(self, move: type[c.Move], form: type[Body]) -> unread_moves.Draft | None:
        if table := hub.latest(self.kwargs["game_id"]):
            with suppress(ValidationError, Problem):  # the ordinary path reports these in their turn
                wanted = move(**self.body(form))
                return unread_moves.draft(table, self.player_id, wanted, arrival(self.request), self.key(), self._token)
        return None

    def _make_carefully(self, move: type[c.Move], form: type[Body]) -> HttpResponse:
        try:
            tokens.bearer_of(self._token)
            return cast(HttpResponse, self.finalize_response(self.request, self.make(move, form)).render())
        except Exception as error:
            return cast(HttpResponse, super().handle_exception(error))

    def handle_exception(self, exc: Exception) -> Any:
        if isinstance(exc, Problem) and self._token:
            try:
                tokens.bearer_of(self._token)  # a revoked token comes before a body that cannot be read
            except (Problem, Error) as first:
                exc = first
        return super().handle_exception(exc)


class Pass(TurnRoute):
    @documented(
        "pass_card",
        "Pass a card to the left",
        *_IN_TURN,
        Why.OFFER_PENDING,
        Why.CARD_NOT_HELD,
        Why.CARD_WAS_REFUSED,
        body=inputs.CardToPass,
    )
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """With the traveling card a pass is first an offer, unless it follows a refusal."""
        return self.take_turn(c.PassCard, inputs.CardToPass)


class Accept(TurnRoute):
    @documented("accept", "Accept the offered card", *_IN_TURN, Why.NO_OFFER)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        return self.take_turn(c.Accept)


class Refuse(TurnRoute):
    @documented("refuse", "Refuse the offered card", *_IN_TURN, Why.NO_OFFER)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """The giver must then pass a different card, which cannot be refused."""
        return self.take_turn(c.Refuse)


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
