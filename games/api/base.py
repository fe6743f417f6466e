from collections.abc import Callable
from typing import Any

import msgspec
from django.http import HttpResponse
from django.utils.functional import cached_property
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from rest_framework.response import Response

from games.api.problems import as_problem
from games.api.visits import Visit
from games.engine.commands import Key
from games.rules.commands import Move
from games.selectors import access, codes
from games.selectors.access import Viewer
from games.selectors.snapshots import GameSnapshot
from games.selectors.views import game_view
from players.api.authentication import optional_bearer
from players.api.permissions import Finishing
from players.models import Scope
from vatra_service.api.handoff import Work
from vatra_service.api.inputs import Body
from vatra_service.api.problems import NOT_FOUND
from vatra_service.api.views import ApiView, base_url


class GameRoute(ApiView):
    """After what `ApiView` refuses come: a replay, an unseen game, the caller's role, the body, then the rules."""

    writing = Work.MOVE
    writing_scopes = (Scope.PLAY,)
    subject = "game_id"
    read_code = staticmethod(codes.read_code)

    def handle_exception(self, exc: Exception) -> Any:
        return super().handle_exception(as_problem(exc))

    @cached_property
    def visit(self) -> Visit:
        request, bearer = self.request, optional_bearer(self.request)
        code = request.query_params.get("code") if request.META.get("QUERY_STRING") else None
        code = self.read_code(code) if code else None
        viewer = Viewer(None, base_url(request), code, get_language())
        return Visit(
            bearer, viewer.signed_in_as(bearer) if bearer else viewer, request.META, self.kwargs.get("game_id", "")
        )

    def game_behind(self, code: str) -> str:
        game_id = codes.game_behind(code)
        self.visit.count_guess(right=game_id is not None)
        if game_id is None:
            raise NOT_FOUND(_("No game has that code. Check it, or ask the host for the link."))
        return game_id

    def show(self, table: GameSnapshot, status: int = 200) -> HttpResponse:
        if status == 204 or not access.may_see(table, self.visit.viewer):
            return Response(status=status)
        return HttpResponse(msgspec.json.encode(game_view(table, self.visit.viewer)), "application/json", status)

    def make(self, move: type[Move], form: type[Body] = Body, status: int = 200) -> HttpResponse:
        return self.once(lambda key: self.visit.make(move, form, self.request.data, key), status)

    def once(self, perform: Callable[[Key | None], GameSnapshot], status: int = 200) -> HttpResponse:
        key = self.visit.key(self.idempotency_key(), self.request.path_info, self.request.data)
        table, replayed = self.visit.once(key, perform)
        response = self.show(table, status)
        if replayed:
            response["Idempotent-Replayed"] = "true"
        return response


class PlayRoute(GameRoute):
    """One that it takes to finish a game, or to settle."""

    permission_classes = (Finishing,)
