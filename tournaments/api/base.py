from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework.response import Response

from games.api import idempotency
from games.api.base import GameRoute
from players import accounts, rates
from players.api.authentication import caller
from tournaments import selectors, snapshots
from tournaments.api.inputs import ViewSize
from tournaments.models import Tournament
from tournaments.problems import NOT_ORGANISER
from tournaments.shapes import TournamentView
from tournaments.snapshots import Snapshot
from vatra_service.api import schema
from vatra_service.api.handoff import Work
from vatra_service.api.problems import KEY_REUSED, NOT_FOUND, ProblemType
from vatra_service.api.schema import Handler
from vatra_service.db import locks

CODE = OpenApiParameter("code", description="Lets someone who has not entered see the tournament.")
_SCOPE_WITHOUT_AN_ID = "tournaments"  # so that a key for `POST /tournaments` can also be used for `POST /games`
_ID = OpenApiParameter("tournament_id", {"type": "string", "format": "uuid"}, OpenApiParameter.PATH)


def documented(operation_id: str, summary: str, *refusals: ProblemType, **options: Any) -> Callable[[Handler], Handler]:
    def decorate(handler: Handler) -> Handler:
        kinds, parameters = list(refusals), list(options.pop("parameters", ()))
        if "tournament_id" in handler.__annotations__:
            parameters += [_ID, CODE] if handler.__name__ == "get" else [_ID]
            kinds.append(NOT_FOUND)
        if "answer" not in options:
            parameters.append(ViewSize)
        if handler.__name__ == "post":
            parameters.append(schema.IDEMPOTENCY_KEY)
            kinds.append(KEY_REUSED)
        usual: dict[str, Any] = {
            "tag": "Tournaments",
            "answer": TournamentView,
            "refusals": kinds,
            "parameters": parameters,
        }
        return schema.documented(operation_id, summary, **usual | options)(handler)

    return decorate


class TournamentRoute(GameRoute):
    """Refuses in a game's order: a replay, an unseen tournament, the caller's role, the body, then the rest."""

    writing = Work.LOCKING
    reading_rate = rates.INVITATION_CALLS  # whoever has no token needs the code
    read_code = staticmethod(selectors.read_code)

    @cached_property
    def small(self) -> bool:
        return bool(self.query(ViewSize)["view"] == "small")

    def seen(self) -> Tournament:
        """The tournament in the path, if the caller is in it or in its circle, or has given its code."""
        viewer = self.context.viewer
        if own := self._own():
            return own
        if viewer.code:
            found = selectors.with_code(viewer.code)
            right = found is not None and str(found.pk) == self.kwargs["tournament_id"]
            self.context.count_guess(right=right)
            if found and right and not selectors.is_shut_out(found, viewer.player_id):
                return found
        raise selectors.no_such_tournament()

    def snapshot(self, tournament: Tournament) -> Snapshot:
        return snapshots.load_for(tournament, self.context.viewer, self.small)

    def shown(self, tournament: Tournament) -> TournamentView:
        return self.snapshot(tournament).view(self.context.viewer, self.small)

    def behind(self, code: str) -> Tournament:
        tournament = selectors.with_code(self.read_code(code))
        self.context.count_guess(right=tournament is not None)
        if tournament is None or selectors.is_shut_out(tournament, self.context.viewer.player_id):
            raise NOT_FOUND(_("No tournament has that code. Check it, or ask the organiser for the link."))
        return tournament

    def locked(self, tournament_id: Any = None) -> Tournament:
        """Locks the tournament with this id, or else the one in the path, which the caller needs no code to see."""
        if tournament_id is None and (own := self._own()):
            tournament_id = own.pk
        locked = locks.lock_one(Tournament, tournament_id) if tournament_id else None
        if locked is None:
            raise selectors.no_such_tournament()
        return locked

    def organised(self) -> Tournament:
        tournament = self.locked()
        if tournament.organiser_id != caller(self.request).pk:
            raise NOT_ORGANISER(_("Only the organiser can do that."))
        return tournament

    def change(
        self, find: Callable[[], Tournament], act: Callable[[Tournament], None] | None = None, status: int = 200
    ) -> Response:
        """Finds the tournament and acts on it in one transaction, once for an Idempotency-Key, and shows it."""
        self.small  # noqa: B018 (a bad value is refused before anything changes)
        key = self.key() if self.request.method == "POST" else None
        key = key and key._replace(scope=self.kwargs.get("tournament_id", _SCOPE_WITHOUT_AN_ID))

        @transaction.atomic
        def perform() -> str:
            accounts.lock(caller(self.request))
            tournament = find()
            idempotency.store(key, tournament.pk)  # first, so that a repeat fails before it does the work again
            if act:
                act(tournament)
            return str(tournament.pk)

        tournament_id, replayed = idempotency.perform_or_replay(key, perform, load=str)
        headers = {"Idempotent-Replayed": "true"} if replayed else None
        return Response(self.shown(snapshots.load_row(tournament_id)), status, headers=headers)

    def _own(self) -> Tournament | None:
        player_id = self.context.viewer.player_id
        return selectors.if_visible(self.kwargs["tournament_id"], player_id) if player_id else None
