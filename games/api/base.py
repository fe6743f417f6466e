from collections.abc import Callable
from hashlib import sha256
from typing import Any

import msgspec
from django.http import HttpResponse
from django.utils.functional import cached_property
from django.utils.translation import get_language, gettext_noop
from django.utils.translation import gettext_lazy as _
from rest_framework.response import Response

from games import engine
from games.api.problems import as_problem
from games.engine import idempotency
from games.engine.idempotency import Key
from games.models.formats import UnknownFormat
from games.rules.commands import Move, Order
from games.rules.legal import seat_for
from games.rules.refusals import Refusal, Why
from games.selectors import access, codes, tables
from games.selectors.access import Viewer
from games.selectors.tables import Table
from games.selectors.views import game_view
from games.services import presence
from players.api.authentication import caller, caller_id, is_shut_out
from players.api.permissions import Finishing
from players.problems import members_only
from vatra_service.api.handoff import Work, arrival
from vatra_service.api.inputs import Body
from vatra_service.api.problems import NOT_FOUND, UNAVAILABLE, Problem
from vatra_service.api.views import ApiView, base_url
from vatra_service.common.rates import Rate, client_address

WRONG_CODES_BY_PLAYER = Rate(gettext_noop("Too many wrong codes. Try again in %(seconds)s s."), 20, seconds=600)
WRONG_CODES_BY_ADDRESS = Rate(
    gettext_noop("Too many wrong codes from this address. Try again in %(seconds)s s."), 100, seconds=600
)
_TOO_NEW = _("This game was stored in format %(format)s, by a later version of Vatra. Upgrade.")


class GameRoute(ApiView):
    """After what `ApiView` refuses come: a replay, an unseen game, the caller's role, the body, then the rules."""

    writing = Work.MOVE
    subject = "game_id"

    def handle_exception(self, exc: Exception) -> Any:
        if isinstance(exc, UnknownFormat):
            exc = UNAVAILABLE(_TOO_NEW, {"format": exc.format})
        return super().handle_exception(as_problem(exc) if isinstance(exc, Refusal) else exc)

    @cached_property
    def viewer(self) -> Viewer:
        code = self.request.query_params.get("code") if self.request.META.get("QUERY_STRING") else None
        code = codes.read_code(code) if code else None
        return Viewer(caller_id(self.request), base_url(self.request), code, get_language())

    @property
    def player_id(self) -> str:
        return str(caller(self.request).pk)

    def table(self) -> Table:
        table = tables.find(self.kwargs["game_id"])
        if is_shut_out(self.request) and not (table and access.is_playing(table, self.player_id)):
            raise members_only()
        if self.viewer.code and not (table and table.state.seat_of(self.viewer.player_id) is not None):
            self._count_guess(right=table is not None and access.knows_code(table, self.viewer))
        return access.require_sight(table, self.viewer)

    def table_to_read(self) -> Table:
        table = self.table()
        presence.note_reader(table, self.viewer.player_id)
        return table

    def table_for(self, move: type[Move]) -> Table:
        table = self.table()
        seat_for(table.state, self.player_id, move)
        return table

    def game_behind(self, code: str) -> str:
        game_id = codes.game_behind(code)
        self._count_guess(right=game_id is not None)
        if game_id is None:
            raise NOT_FOUND(_("No game has that code. Check it, or ask the host for the link."))
        return game_id

    def show(self, table: Table, status: int = 200) -> HttpResponse:
        if status == 204 or not access.may_see(table, self.viewer):
            return Response(status=status)
        return HttpResponse(msgspec.json.encode(game_view(table, self.viewer)), "application/json", status)

    def make(self, move: type[Move], form: type[Body] = Body, status: int = 200) -> HttpResponse:
        """Makes the move whose fields are the body's."""

        def perform(key: Key | None) -> Table:
            try:
                wanted = move(**self.body(form))
            except Problem:
                self.table_for(move)
                raise
            return self.play(wanted, key)

        return self.once(perform, status)

    def play(self, move: Move | Order, key: Key | None = None) -> Table:
        try:
            return engine.run(engine.Command(self.kwargs["game_id"], move, self.player_id, arrival(self.request), key))
        except (Refusal, Problem) as obstacle:
            if isinstance(obstacle, Problem) or obstacle.why is Why.NOT_SEATED:
                self.table()  # an outsider must not learn that a private game exists
            raise

    def once(self, perform: Callable[[Key | None], Table], status: int = 200) -> HttpResponse:
        key = self.key()
        self.viewer  # noqa: B018 (a query that cannot be read is refused before the move, not after it)
        answer = idempotency.once(key, lambda: perform(key))
        response = self.show(engine.await_verdict(answer.table), status)
        if answer.replayed:
            response["Idempotent-Replayed"] = "true"
        return response

    def _count_guess(self, right: bool) -> None:
        """Past the limit a right code is refused too, or the refusals would tell which was right."""
        rate = WRONG_CODES_BY_PLAYER if self.viewer.player_id else WRONG_CODES_BY_ADDRESS
        who = self.viewer.player_id or client_address(self.request)
        rate.take(who)
        if right:
            rate.give_back(who)

    def key(self) -> Key | None:
        key = self.idempotency_key()
        if key is None:
            return None
        request = msgspec.json.encode([self.request.path_info.lower(), self.request.data], order="sorted")
        return Key(self.player_id, self.kwargs.get("game_id", ""), key, sha256(request).hexdigest())


class PlayRoute(GameRoute):
    """One that it takes to finish a game, or to settle."""

    permission_classes = (Finishing,)
