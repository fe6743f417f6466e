"""What a change to an account does to its circles. Those that `find_circles_to_lock` names are locked."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from circles import membership
from circles.models import Circle, Member, MemberStatus, Place
from players.models import Player, SignInCode
from players.problems import SHARED_A_GAME, bad_code
from vatra_service.common import clock
from vatra_service.db import locks


def find_circles_to_lock(player: Player | None, **signal: Any) -> locks.Ids:
    return {Circle: Member.objects.filter(player=player).values_list("circle", flat=True)} if player else {}


def leave_all(player: Player, **signal: Any) -> None:
    for member in Member.objects.current().filter(player=player).select_related("circle"):
        membership.take_out(member.circle, member, MemberStatus.LEFT)


def note_rename(player: Player, **signal: Any) -> None:
    """Dates the player's new name, so that a member who had that name first keeps it as their label."""
    Member.objects.filter(player=player).update(named_at=clock.now())


def note_device(player: Player, code: SignInCode, **signal: Any) -> None:
    """A leader's code works only while they lead, or a banned one could come back as someone whom they had added."""
    added_by_name = Member.objects.filter(player=player, without_device=True)
    if circles := locks.lock(Circle, added_by_name.values_list("circle", flat=True)):  # a sign-in has locked none
        leaders = Member.objects.filter(circle__in=circles, leader=True)
        if not code.by_staff and not leaders.filter(player__tokens__digest=str(code.token_id)).exists():
            raise bad_code()
        added_by_name.update(without_device=False)


def move_to_adopter(player: Player, guest: Player, **signal: Any) -> None:
    places = Place.objects.filter(player=guest)
    if Place.objects.filter(player=player, score__in=places.values("score")).exists():
        raise SHARED_A_GAME(_("You and that guest have sat at one table, so you cannot become one player."))
    places.update(player=player)
    own = {member.circle_id: member for member in Member.objects.filter(player=player)}
    for theirs in Member.objects.filter(player=guest).select_related("circle"):
        if theirs.circle_id in own:
            _merge(own[theirs.circle_id], theirs)
        else:
            named_at = theirs.named_at if player.display_name == guest.display_name else clock.now()
            Member.objects.filter(pk=theirs.pk).update(player=player, named_at=named_at)
    membership.require_few_circles(player)


def _merge(own: Member, theirs: Member) -> None:
    """A ban on either holds, or a banned player could come back as a guest and then adopt that guest."""
    current = [each for each in (own, theirs) if each.status == MemberStatus.CURRENT]
    banned = MemberStatus.BANNED in (own.status, theirs.status)
    theirs.delete()
    if current:
        own.status, own.leader = MemberStatus.CURRENT, own.leader or theirs.leader
        own.joined_at = min(each.joined_at for each in current)
        own.save()
    if banned and not own.leader:
        membership.take_out(theirs.circle, own, MemberStatus.BANNED)
