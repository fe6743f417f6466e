from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework.permissions import BasePermission
from rest_framework.response import Response

from circles import selectors
from circles.models import Circle
from circles.problems import NOT_LEADER
from circles.selectors import CircleView
from games.api import idempotency
from games.api.base import GameRoute
from games.engine import Key
from players import accounts
from players.api.authentication import caller
from players.api.permissions import SignedIn
from vatra_service.api import schema
from vatra_service.api.handoff import Work
from vatra_service.api.problems import KEY_REUSED, NOT_FOUND, ProblemType
from vatra_service.api.schema import Handler
from vatra_service.db import locks

_SCOPE_WITHOUT_AN_ID = "circles"  # so that a key for `POST /circles` can also be used for `POST /games`


def documented(operation_id: str, summary: str, *refusals: ProblemType, **options: Any) -> Callable[[Handler], Handler]:
    def decorate(handler: Handler) -> Handler:
        kinds, parameters = list(refusals), list(options.pop("parameters", ()))
        if "circle_id" in handler.__annotations__:
            kinds.append(NOT_FOUND)
        for name in handler.__annotations__:
            if name.endswith("_id"):
                parameters.append(OpenApiParameter(name, {"type": "string", "format": "uuid"}, OpenApiParameter.PATH))
        if handler.__name__ == "post":
            parameters.append(schema.IDEMPOTENCY_KEY)
            kinds.append(KEY_REUSED)
        usual: dict[str, Any] = {"tag": "Circles", "answer": CircleView, "refusals": kinds, "parameters": parameters}
        return schema.documented(operation_id, summary, **usual | options)(handler)

    return decorate


class CircleRoute(GameRoute):
    """Refuses in a game's order: a replay, an unseen circle, the caller's role, the body, then the rest."""

    permission_classes: tuple[type[BasePermission], ...] = (SignedIn,)
    writing = Work.LOCKING

    def key(self) -> Key | None:
        key = super().key()
        return key and key._replace(scope=self.kwargs.get("circle_id", _SCOPE_WITHOUT_AN_ID))

    def seen(self, circle_id: str | None = None) -> Circle:
        """The circle with this id, or else the one in the path, if the caller is in it or is staff."""
        among = Circle.objects.all() if caller(self.request).is_staff else self._own()
        if circle := among.select_related("terms").filter(pk=circle_id or self.kwargs["circle_id"]).first():
            return circle
        raise selectors.no_such_circle()

    def joined(self) -> Circle:
        """Locks the circle in the path, which the caller must be in."""
        own = self._own().filter(pk=self.kwargs["circle_id"])
        # Asked first, so that a stranger holds up nobody, and again, as they may have been removed while we waited.
        if own.exists() and (circle := locks.lock_one(Circle, self.kwargs["circle_id"])) and own.exists():
            return circle
        raise selectors.no_such_circle()

    def led(self) -> Circle:
        circle = self.joined()
        if not circle.members.filter(player=caller(self.request), leader=True).exists():
            raise NOT_LEADER(_("Only a leader of the circle can do that."))
        return circle

    def change(
        self, act: Callable[[], UUID], show: Callable[[str], object] | None = None, status: int = 200
    ) -> Response:
        """Acts in one transaction, once for an Idempotency-Key. `act` returns the id of what `show` answers with."""
        key = self.key() if self.request.method == "POST" else None

        @transaction.atomic
        def perform() -> str:
            accounts.lock(caller(self.request))
            subject = act()
            idempotency.store(key, subject)
            return str(subject)

        subject, replayed = idempotency.perform_or_replay(key, perform, load=str)
        headers = {"Idempotent-Replayed": "true"} if replayed else None
        return Response(None if status == 204 else (show or self.view)(subject), status, headers=headers)

    def as_leader(self, act: Callable[[Circle], object], status: int = 200) -> Response:
        def act_on_the_circle() -> UUID:
            circle = self.led()
            circle_id = circle.pk  # which deleting clears
            act(circle)
            return circle_id

        return self.change(act_on_the_circle, status=status)

    def view(self, circle_id: str) -> CircleView:
        return selectors.views([self.seen(circle_id)], self.context.viewer)[0]

    def _own(self) -> QuerySet[Circle]:
        return selectors.circles_of(caller(self.request).pk)
