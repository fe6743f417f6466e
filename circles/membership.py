"""Joining a circle, leading it and leaving it. The caller has locked the circle, and first any player who joins."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.utils.translation import gettext_lazy as _

from circles import problems, selectors
from circles.models import MOST_CIRCLES, MOST_MEMBERS, Circle, Member, MemberStatus, Place
from games import engine
from games.rules.commands import FreeSeat
from games.rules.state import Phase
from games.services import locking
from players import accounts, rates, sign_in_codes
from players.invitations import Invitation
from players.models import Player
from vatra_service.api.problems import NOT_ALLOWED, NOT_FOUND, Problem
from vatra_service.common import clock

CODE_LIFETIME = timedelta(days=7)


def join(circle: Circle, player: Player) -> None:
    """Someone who left, or was removed without a ban, comes back with their points."""
    status = circle.members.filter(player=player).values_list("status", flat=True).first()
    if status == MemberStatus.CURRENT:
        return
    if status == MemberStatus.BANNED:
        raise banned()
    if circle.closed:
        raise NOT_ALLOWED(_("This circle is closed. Ask one of its leaders to open it."), {"case": "closed"})
    add(circle, player)


def add(circle: Circle, player: Player, leader: bool = False, without_device: bool = False) -> None:
    """For someone who is not a member now. Unlike `join`, it overrides a ban and a closed circle."""
    if circle.members.current().count() >= MOST_MEMBERS:
        raise problems.CIRCLE_FULL(_("This circle has %(most)s members already."), {"most": MOST_MEMBERS})
    now, role = clock.now(), {"leader": leader, "without_device": without_device}
    circle.members.update_or_create(
        player=player, defaults={"status": MemberStatus.CURRENT, "joined_at": now, "named_at": now, **role}
    )
    require_few_circles(player)


def require_few_circles(player: Player) -> None:
    if Member.objects.current().filter(player=player).count() > MOST_CIRCLES:
        raise problems.TOO_MANY_CIRCLES(_("You are in %(most)s circles. Leave one first."), {"most": MOST_CIRCLES})


def add_by_name(circle: Circle, display_name: str) -> Player:
    """The guest is private, as they never chose to be on this server."""
    guest = accounts.create_guest(display_name, private=True)
    add(circle, guest, without_device=True)
    return guest


def issue_code(circle: Circle, player: Player, token_digest: str, request_key: str | None) -> sign_in_codes.Issued:
    """A leader who could make a code for anyone else could take their account. Lock the player first."""
    unused = player.guest and not player.has_usable_password() and not player.is_staff
    if not (_current(circle, player.pk).without_device and unused):
        sentence = _("A leader can give a code only to someone who was added by name, and has never signed in.")
        raise NOT_ALLOWED(sentence, {"case": "has_a_device"})
    return sign_in_codes.issue(player, token_digest, request_key, CODE_LIFETIME)


def set_leader(circle: Circle, player_id: str | UUID, leader: bool) -> None:
    member = _current(circle, player_id)
    if leader and member.without_device:
        raise NOT_ALLOWED(_("They must sign in on a device before they can lead."), {"case": "without_device"})
    if member.leader and not leader and not circle.members.filter(leader=True).exclude(pk=member.pk).exists():
        raise NOT_ALLOWED(_("A circle needs a leader. Make someone else one first."), {"case": "last_leader"})
    circle.members.filter(pk=member.pk).update(leader=leader)


def leave(circle: Circle, player_id: str | UUID) -> None:
    take_out(circle, _current(circle, player_id), MemberStatus.LEFT)


def remove(circle: Circle, player_id: str | UUID, ban: bool) -> None:
    """Also for someone who is in the standings without being a member. A member loses their seat in its lobbies."""
    member = circle.members.filter(player__pk=player_id).first()
    if member is None and not Place.objects.filter(score__circle=circle, player__pk=player_id).exists():
        raise no_such_member()
    member = member or Member(circle=circle, player_id=player_id, status=MemberStatus.LEFT)
    was_a_member, ban = member.status == MemberStatus.CURRENT, ban or member.status == MemberStatus.BANNED
    take_out(circle, member, MemberStatus.BANNED if ban else MemberStatus.REMOVED)
    if was_a_member:
        lobbies = circle.games.filter(phase=Phase.LOBBY, seats__player__pk=player_id)
        engine.tell_all(locking.lock_games(lambda: locking.ids_of(lobbies)), FreeSeat(str(player_id)))


def lift_ban(circle: Circle, player_id: str | UUID) -> None:
    if not circle.members.filter(player__pk=player_id, status=MemberStatus.BANNED).update(status=MemberStatus.LEFT):
        raise NOT_FOUND(_("That player is not banned from this circle."))


def take_out(circle: Circle, member: Member, status: MemberStatus) -> None:
    """When the last leader goes, the longest-standing member leads. With nobody left to lead, the circle closes.

    So does a class, as a child who led it could let strangers in among their classmates.
    """
    led, member.leader, member.status = member.leader, False, status
    member.save()
    if led and not circle.members.filter(leader=True).exists():
        able = circle.members.current().filter(without_device=False).order_by("joined_at", "pk")
        heir = able.filter(player__suspended_at=None).first() or able.first()
        if heir and not circle.imported_as:
            circle.members.filter(pk=heir.pk).update(leader=True)
        else:
            circle.closed = True
            circle.save(update_fields=["closed"])


def find_invitation(code: str, **signal: Any) -> Invitation | None:
    """Needs no lock, as it only decides what a new guest counts against."""
    circle = Circle.objects.filter(code=selectors.read_code(code)).first()
    if circle is None:
        return None
    has_room = not circle.closed and circle.members.current().count() < MOST_MEMBERS
    return Invitation(str(circle.pk), has_room, rates.GUESTS_OF_A_CIRCLE)


def _current(circle: Circle, player_id: str | UUID) -> Member:
    if member := circle.members.current().filter(player__pk=player_id).first():
        return member
    raise no_such_member()


def banned() -> Problem:
    return NOT_ALLOWED(_("A leader has banned you from this circle."), {"case": "banned"})


def no_such_member() -> Problem:
    return NOT_FOUND(_("That player is not in this circle."))
