from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from django.http import HttpResponse
from django.utils.functional import cached_property
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from games.api import idempotency
from games.api.context import RequestContext
from games.api.idempotency import Outcome
from games.api.problems import as_problem
from games.api.submissions import Submission
from games.engine import Command, Key
from games.engine.writer import writer
from games.live.hub import hub
from games.rules.commands import Move
from games.selectors import access, codes
from games.selectors.access import Viewer
from games.selectors.snapshots import GameSnapshot
from games.selectors.views import game_view
from players.api.authentication import forget_token, last_checked_bearer, optional_bearer
from players.api.permissions import CanFinishGames
from players.models import Scope
from vatra_service.api.handoff import ARRIVED_AT, Submitted, Work
from vatra_service.api.problems import NOT_FOUND
from vatra_service.api.views import ApiView, base_url
from vatra_service.common import clock
from vatra_service.common.rates import client_address


class GameRoute(ApiView):
    """After what `ApiView` refuses come: a replay, an unseen game, the caller's role, the body, then the rules."""

    writing = Work.MOVE
    writing_scopes: tuple[Scope, ...] = (Scope.PLAY,)
    subject = "game_id"
    engine_checks_token = False
    read_code = staticmethod(codes.read_code)

    @classmethod
    def runs_without_blocking(cls, environ: dict[str, Any]) -> bool:
        return cls.engine_checks_token and last_checked_bearer(environ) is not None

    @cached_property
    def context(self) -> RequestContext:
        request, bearer = self.request, optional_bearer(self.request)
        code = request.query_params.get("code") if request.META.get("QUERY_STRING") else None
        viewer = Viewer(None, base_url(request), self.read_code(code) if code else None, get_language())
        return RequestContext(
            bearer,
            viewer.signed_in_as(bearer) if bearer else viewer,
            client_address(request),
            request.META.get(ARRIVED_AT) or clock.now_ms(),
            self.kwargs.get("game_id", ""),
            self.engine_checks_token,
        )

    def key(self) -> Key | None:
        return self.context.key(self.idempotency_key(), self.request.path_info, self.request.data)

    def game_behind(self, code: str) -> str:
        game_id = codes.game_behind(code)
        self.context.count_guess(right=game_id is not None)
        if game_id is None:
            raise NOT_FOUND(_("No game has that code. Check it, or ask the host for the link."))
        return game_id

    def submit(self, submission: Submission, status: int = 200) -> HttpResponse:
        """Gives the command to the engine, and leaves the waiting to the event loop."""
        is_queued, future = writer.is_running, submission.submit()
        if is_queued:
            return Submitted(future, partial(self.show, status=status), partial(self._recover, submission, status))
        if isinstance(failure := future.exception(), Exception):  # without a writer, as in tests, it is done by now
            return self._recover(submission, status, failure)
        return self.show(future.result(), status)

    def submit_once(self, build: Callable[[Key | None], Command], status: int = 200) -> HttpResponse:
        """The same, for a request that may have an Idempotency-Key."""
        key = self.key()
        return self.submit(Submission(self.context, key, lambda context: build(key)), status)

    def submit_move(self, move: Move) -> HttpResponse:
        return self.submit(Submission(self.context, None, lambda context: context.command(move)))

    def once(self, perform: Callable[[Key | None], GameSnapshot]) -> HttpResponse:
        """For `Work.LOCKING`, which runs the engine inside a transaction of its own, on this thread."""
        key = self.key()
        return self._show_outcome(idempotency.once(key, partial(perform, key)), 200)

    def show(self, table: GameSnapshot, status: int = 200) -> HttpResponse:
        if status == 204 or not access.may_see(table, self.context.viewer):
            return self.no_content(status)
        view = game_view(table, self.context.viewer, hub.public_view_of(table))
        return HttpResponse(msgspec.json.encode(view), "application/json", status)

    def no_content(self, status: int = 204) -> HttpResponse:
        response = HttpResponse(status=status)
        del response["Content-Type"]
        return response

    def refuse(self, failure: Exception) -> HttpResponse:
        return as_problem(failure).response()

    def handle_exception(self, exc: Exception) -> Any:
        if self.engine_checks_token:  # the engine did not see this request, so the next one must check its token
            forget_token(self.request)
        return self.refuse(exc)

    def _recover(self, submission: Submission, status: int, failure: Exception) -> HttpResponse:
        try:
            self.context = self.context.with_token_checked()
            return self._show_outcome(submission.recover(failure, self.context), status)
        except Exception as refusal:
            return self.refuse(refusal)

    def _show_outcome(self, outcome: Outcome, status: int) -> HttpResponse:
        response = self.show(outcome.table, status)
        if outcome.replayed:
            response["Idempotent-Replayed"] = "true"
        return response


class PlayRoute(GameRoute):
    """A route that a player needs to finish a game or to settle, and which therefore stays open to a shut-out guest."""

    permission_classes = (CanFinishGames,)
