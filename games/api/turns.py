"""The moves of passing."""

from contextlib import suppress
from functools import partial
from typing import Any, cast

import msgspec
from django.db import Error
from django.http import HttpResponse
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from games.api import inputs
from games.api.base import GameRoute
from games.api.reference import ANY_MOVE, IN_TURN, documented_move
from games.engine import unread_moves
from games.live.hub import hub
from games.rules import commands as c
from games.rules.refusals import Why
from games.selectors.views import game_view
from players import tokens
from vatra_service.api.group_commit import SETTLED_BY_LANE, Provisional, settle
from vatra_service.api.handoff import arrival
from vatra_service.api.inputs import Body
from vatra_service.api.problems import Problem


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
        viewer = self.viewer  # now, while a bad query can still be refused
        answer = Provisional(
            draft,
            unread_moves.commit,
            body=lambda: msgspec.json.encode(game_view(draft.after, viewer)),
            otherwise=partial(self._make_carefully, move, form),
        )
        if SETTLED_BY_LANE not in self.request.META:
            settle([answer])
            answer.write_body()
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
        return self.take_turn(c.PassCard, inputs.CardToPass)


class Accept(TurnRoute):
    @documented_move("accept", "Accept the offered card", *IN_TURN, Why.NO_OFFER)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        return self.take_turn(c.Accept)


class Refuse(TurnRoute):
    @documented_move("refuse", "Refuse the offered card", *IN_TURN, Why.NO_OFFER)
    def post(self, request: Request, game_id: str) -> HttpResponse:
        """The giver must then pass a different card, which cannot be refused."""
        return self.take_turn(c.Refuse)


class Resume(GameRoute):
    @documented_move("resume", "Take your seat back from autopilot", *ANY_MOVE)
    def post(self, request: Request, game_id: str) -> Response:
        return self.make(c.Resume)
