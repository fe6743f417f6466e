from collections.abc import Callable
from secrets import compare_digest
from typing import Any

from django.db import transaction
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework.response import Response

from games.api.base import GameRoute
from games.engine.commands import Key
from games.models.game import KEY_LIFETIME
from players import accounts, rates
from players.api.authentication import caller
from tournaments import selectors
from tournaments.models import Receipt, Tournament
from tournaments.problems import NOT_ORGANISER
from tournaments.selectors import Snapshot, TournamentView
from vatra_service.api import schema
from vatra_service.api.handoff import Work
from vatra_service.api.problems import KEY_REUSED, NOT_FOUND, ProblemType, key_reused
from vatra_service.api.schema import Handler
from vatra_service.common import clock
from vatra_service.db import locks

CODE = OpenApiParameter("code", description="Lets someone who has not entered see the tournament.")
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
        """The path's, if the caller is in it or has given its code."""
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
        """One whose code was given, or else the path's, if it is the caller's own."""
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
        """Does both in a transaction, once for an Idempotency-Key, and answers with the tournament."""
        request, scope = self.request, self.kwargs.get("tournament_id", "")
        key = (
            self.context.key(self.idempotency_key(), request.path_info, request.data)
            if request.method == "POST"
            else None
        )
        key = key and key._replace(scope=scope)
        with transaction.atomic():
            accounts.lock(caller(request))  # so that two sendings of one request take turns
            earlier = _earlier(key) if key else None
            tournament = earlier.tournament if earlier else find()
            if act and not earlier:
                act(tournament)
            if key and not earlier:
                Receipt.objects.create(tournament=tournament, **key._asdict())
        headers = {"Idempotent-Replayed": "true"} if earlier else None
        return Response(selectors.snapshot(tournament.pk).view(self.context.viewer), status, headers=headers)


def _earlier(key: Key) -> Receipt | None:
    receipts = Receipt.objects.filter(player__pk=key.player_id, scope=key.scope, key=key.key)
    receipts.filter(created_at__lt=clock.now() - KEY_LIFETIME).delete()
    if (receipt := receipts.first()) and receipt.fingerprint != key.fingerprint:
        raise key_reused()
    return receipt
