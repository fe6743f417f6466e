from collections.abc import Callable
from secrets import compare_digest
from typing import Any

from django.db import transaction
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework.response import Response

from games.api import idempotency
from games.api.base import GameRoute
from players import accounts, rates
from players.api.authentication import caller
from tournaments import selectors
from tournaments.models import Tournament
from tournaments.problems import NOT_ORGANISER
from tournaments.selectors import Snapshot, TournamentView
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

    def seen(self) -> Tournament:
        """The tournament in the path, if the caller is in it or has given its code."""
        viewer, tournament_id = self.context.viewer, self.kwargs["tournament_id"]
        if viewer.player_id and (own := selectors.tournaments_of(viewer.player_id).filter(pk=tournament_id).first()):
            return own
        if viewer.code:
            found = Tournament.objects.filter(pk=tournament_id).first()
            right = found is not None and compare_digest(viewer.code, found.code)
            self.context.count_guess(right=right)
            if found and right:
                return found
        raise selectors.no_such_tournament()

    def snapshot(self) -> Snapshot:
        return selectors.snapshot(self.seen().pk)

    def behind(self, code: str) -> Tournament:
        tournament = Tournament.objects.filter(code=self.read_code(code)).first()
        self.context.count_guess(right=tournament is not None)
        if tournament is None:
            raise NOT_FOUND(_("No tournament has that code. Check it, or ask the organiser for the link."))
        return tournament

    def locked(self, tournament_id: Any = None) -> Tournament:
        """Locks the tournament with this id, or else the one in the path, which the caller must be in or organise."""
        among = Tournament.objects.all() if tournament_id else selectors.tournaments_of(self.context.player_id)
        found = among.filter(pk=tournament_id or self.kwargs["tournament_id"]).values_list("pk", flat=True)
        if not (locked := locks.lock(Tournament, found)):
            raise selectors.no_such_tournament()
        return locked[0]

    def organised(self) -> Tournament:
        tournament = self.locked()
        if tournament.organiser_id != caller(self.request).pk:
            raise NOT_ORGANISER(_("Only the organiser can do that."))
        return tournament

    def change(
        self, find: Callable[[], Tournament], act: Callable[[Tournament], None] | None = None, status: int = 200
    ) -> Response:
        """Finds the tournament and acts on it in one transaction, once for an Idempotency-Key, and shows it."""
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
        return Response(selectors.snapshot(tournament_id).view(self.context.viewer), status, headers=headers)
