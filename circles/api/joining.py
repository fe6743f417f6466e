"""Coming into a circle, and leaving it."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from rest_framework.request import Request
from rest_framework.response import Response

from circles import membership, problems, selectors
from circles.api import inputs
from circles.api.base import CircleRoute, documented
from circles.models import Circle
from games.rules.values import Uuid, Value
from games.selectors import snapshots
from games.selectors.evenings import evening_of
from players import rates
from players.api.authentication import caller
from players.api.permissions import SignedInOrReading
from vatra_service.api.problems import NOT_ALLOWED, NOT_FOUND
from vatra_service.db import locks


class CircleInvitation(Value, frozen=True):
    """All that someone who could join is told of a circle. `joined`: you are a member already."""

    id: Uuid
    name: str
    member_count: int
    closed: bool
    joined: bool


class InvitedRoute(CircleRoute):
    def invited_to(self, way_in: dict[str, Any]) -> QuerySet[Circle]:
        """Matches the circle for as long as this way in holds."""
        if "game" in way_in:
            return self._of_the_evening(str(way_in["game"]))
        found = Circle.objects.filter(code=selectors.read_code(way_in["code"]))
        self.context.count_guess(right=found.exists())
        return found

    def require(self, invited: QuerySet[Circle]) -> Circle:
        if circle := invited.first():
            return circle
        raise NOT_FOUND(_("That leads to no circle. Ask one of its members for the link."))

    def _of_the_evening(self, game_id: str) -> QuerySet[Circle]:
        table, player_id = snapshots.find(game_id), str(caller(self.request).pk)
        if table is None or table.circle is None:
            return Circle.objects.none()
        if (own := selectors.circles_of(player_id).filter(pk=table.circle)).exists():
            return own
        if table.state.seat_of(player_id) is None:
            return Circle.objects.none()
        evening = [game.id for game in evening_of(table, self.context.viewer).counted]
        return Circle.objects.filter(pk=table.circle, from_game__pk__in=evening)


class Invitation(InvitedRoute):
    permission_classes = (SignedInOrReading,)
    reading_rate = rates.INVITATION_CALLS

    @documented(
        "get_circle_invitation",
        "Read what an invitation leads to",
        NOT_FOUND,
        answer=CircleInvitation,
        parameters=[inputs.WayInQuery],
    )
    def get(self, request: Request) -> Response:
        """With a `code`, this needs no token."""
        circle = self.require(self.invited_to(self.query(inputs.WayInQuery)))
        members = [str(player_id) for player_id in circle.members.current().values_list("player", flat=True)]
        joined = self.context.viewer.player_id in members
        return Response(CircleInvitation(str(circle.pk), circle.name, len(members), circle.closed, joined))


class Join(InvitedRoute):
    @documented(
        "join_circle",
        "Join a circle",
        *(NOT_FOUND, NOT_ALLOWED, problems.CIRCLE_FULL, problems.TOO_MANY_CIRCLES),
        body=inputs.WayIn,
    )
    def post(self, request: Request) -> Response:
        """Joining a circle that you are in changes nothing. `not_allowed` has the case `closed` or `banned`."""

        def join() -> UUID:
            invited = self.invited_to(self.body(inputs.WayIn))
            locks.lock_one(Circle, self.require(invited).pk)
            circle = self.require(invited)  # again, as it may have been closed or given a new code while we waited
            membership.join(circle, caller(request))
            return circle.pk

        return self.change(join)


class Leave(CircleRoute):
    @documented("leave_circle", "Leave a circle", answer=None, status=204)
    def post(self, request: Request, circle_id: str) -> Response:
        """You keep your row in the standings, and can join again. When the last leader leaves, the longest-standing
        member who has a device becomes a leader. A class that staff imported closes instead.
        """

        def leave() -> UUID:
            circle = self.joined()
            self.body()
            membership.leave(circle, caller(request).pk)
            return circle.pk

        return self.change(leave, status=204)
