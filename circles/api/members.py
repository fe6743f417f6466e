"""What leaders do about a circle's members."""

from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext_lazy as _
from rest_framework.request import Request
from rest_framework.response import Response

from circles import membership, selectors
from circles.api import inputs
from circles.api.base import CircleRoute, documented
from circles.models import Circle, Member
from circles.problems import CIRCLE_FULL, NOT_LEADER
from circles.selectors import CircleMember
from players import rates, tokens
from players.api.authentication import caller, token_digest
from players.api.shapes import SignInCode
from players.api.views import code_response
from players.models import Player
from players.problems import REGISTRATION_CLOSED
from vatra_service.api.problems import NOT_ALLOWED
from vatra_service.db import locks


class Members(CircleRoute):
    @documented(
        "add_circle_member",
        "Add someone who has no device",
        *(NOT_LEADER, CIRCLE_FULL, REGISTRATION_CLOSED),
        body=inputs.NewMember,
        answer=CircleMember,
        status=201,
    )
    def post(self, request: Request, circle_id: str) -> Response:
        """They become a private guest. A leader can score their games with real cards, and give them a sign-in code. A
        server that admits no guests answers `registration_closed`.
        """

        def add() -> UUID:
            guest = membership.add_by_name(self.led(), **self.body(inputs.NewMember))
            rates.GUESTS_OF_A_CIRCLE.take(circle_id)
            rates.INVITED_GUESTS.take(self.context.address)
            return guest.pk

        return self.change(add, self._member, status=201)

    def _member(self, player_id: str) -> CircleMember:
        for member in selectors.members_of(self.seen()):
            if member.player_id == player_id:
                return member
        raise membership.no_such_member()


class MemberDetail(CircleRoute):
    @documented("update_circle_member", "Make or unmake a leader", NOT_LEADER, NOT_ALLOWED, body=inputs.MemberChanges)
    def patch(self, request: Request, circle_id: str, player_id: str) -> Response:
        """The last leader cannot step down, and someone `without_device` cannot lead."""
        return self.as_leader(
            lambda circle: membership.set_leader(circle, player_id, **self.body(inputs.MemberChanges))
        )

    @documented("remove_circle_member", "Remove a member", NOT_LEADER, NOT_ALLOWED, parameters=[inputs.MemberRemoval])
    def delete(self, request: Request, circle_id: str, player_id: str) -> Response:
        """They lose any seat in its lobbies, and their row in its standings until they join again. This also takes
        someone who is no longer a member out of the standings.
        """

        def remove(circle: Circle) -> None:
            if player_id == self.context.player_id:
                raise NOT_ALLOWED(
                    _("You cannot remove yourself. Leave the circle instead."), {"case": "removing_yourself"}
                )
            membership.remove(circle, player_id, **self.query(inputs.MemberRemoval))

        return self.as_leader(remove)


class Ban(CircleRoute):
    @documented("lift_circle_ban", "Lift a ban", NOT_LEADER)
    def delete(self, request: Request, circle_id: str, player_id: str) -> Response:
        """They can then join again."""
        return self.as_leader(lambda circle: membership.lift_ban(circle, player_id))


class MemberCode(CircleRoute):
    writing_scopes = ()

    @documented(
        "create_circle_member_code",
        "Get a sign-in code for someone who was added by name",
        *(NOT_LEADER, NOT_ALLOWED),
        answer=SignInCode,
        status=201,
    )
    def post(self, request: Request, circle_id: str, player_id: str) -> Response:
        """For a leader, with a token from signing in, while that member is `without_device`. It ends their earlier
        code.

        The code works once, within 7 days, and only while you are a leader and your token lasts.
        """
        with transaction.atomic():
            of_the_circle = Member.objects.filter(circle=self.seen(), player__pk=player_id).values_list(
                "player", flat=True
            )
            locked = {str(each.pk): each for each in locks.lock(Player, [caller(request).pk, *of_the_circle])}
            tokens.require_valid(token_digest(request))  # under the lock, or the code could outlive a revoked token
            circle = self.led()
            self.body()
            if player_id not in locked:
                raise membership.no_such_member()
            issued = membership.issue_code(circle, locked[player_id], token_digest(request), self.idempotency_key())
        return code_response(request, issued)
