"""A DRF view for each row of the table of moves."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.http.response import HttpResponseBase
from rest_framework.request import Request

from games.api.base import GameRoute, PlayRoute
from games.api.moves import MoveRoute, is_the_racers_fault
from games.api.reference import documented
from games.selectors.views import GameView
from vatra_service.api.handoff import Work
from vatra_service.api.inputs import Body
from vatra_service.common.rates import RateExceeded


class RaceRoute(PlayRoute):
    """Only refusals are counted, so that a first slam is never throttled."""

    def check_throttles(self, request: Request) -> None:
        pass

    def refuse(self, failure: Exception) -> HttpResponse:
        if is_the_racers_fault(failure):
            try:
                self.context.count_call()
            except RateExceeded as throttled:
                failure = throttled
        return super().refuse(failure)


def view_for(route: MoveRoute) -> Callable[..., HttpResponseBase]:
    def post(self: GameRoute, request: Request, game_id: str) -> HttpResponse:
        return self.submit(route.submission(self.context, request.data, self.key()), route.status)

    operation_id, summary, refusals, post.__doc__, tag = route.reference
    document = documented(
        operation_id,
        summary,
        *refusals,
        tag=tag,
        status=route.status,
        answer=None if route.status == 204 else GameView,
        body=None if route.body is Body else route.body,
    )
    base = RaceRoute if route.work is Work.RACE else GameRoute if route.in_the_lobby else PlayRoute
    attributes = {"post": document(post), "writing": route.work, "engine_checks_token": True}
    view: Any = type(route.move.__name__, (base,), attributes)
    return view.as_view()  # type: ignore[no-any-return]
