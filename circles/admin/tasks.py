"""What staff can do to a circle and to one of its members. Each has a page that asks first."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop
from django_stubs_ext import StrPromise

from circles import leading, membership, problems, selectors
from circles.models import MOST_CIRCLES, Circle, Member, MemberStatus
from players.models import Player
from vatra_service.api.problems import NOT_ALLOWED


class Task(NamedTuple):
    label: StrPromise
    effect: StrPromise
    done: str  # for the log, which is kept in English
    run: Callable[
        [Circle, Any, dict[str, Any]], None
    ]  # with the player that it is about, if any, and the form's values
    form: type[forms.Form] = forms.Form
    applies_to: Callable[[Member], bool] = lambda member: True


class Adding(forms.Form):
    leader = forms.BooleanField(label=_("As a leader"), required=False)


class Removing(forms.Form):
    ban = forms.BooleanField(label=_("Ban them, so that they cannot join again"), required=False)


def addable(players: QuerySet[Player]) -> QuerySet[Player]:
    """A guest with no device belongs to the circle whose leader added them, and could never open another."""
    without_device = Member.objects.filter(player=OuterRef("pk"), without_device=True)
    return players.filter(~Exists(without_device), suspended_at=None, erased_at=None)


def _add(circle: Circle, player: Player, values: dict[str, Any]) -> None:
    if not addable(Player.objects.filter(pk=player.pk)).exists():
        raise NOT_ALLOWED(_("That account is suspended or erased, or has never signed in."))
    if selectors.circles_of(player.pk).count() >= MOST_CIRCLES:
        raise problems.TOO_MANY_CIRCLES(_("That player is in %(most)s circles already."), {"most": MOST_CIRCLES})
    membership.add(circle, player, leader=values["leader"])


def _is_current(member: Member) -> bool:
    return member.status == MemberStatus.CURRENT


NEW_CODE = Task(
    _("New code"),
    _("The present code and link stop letting anyone in. Members stay, and need no code."),
    gettext_noop("Gave the circle a new code."),
    lambda circle, player, values: leading.change(circle, new_code=True),
)
OF_A_PLAYER = {
    "add": Task(
        _("Add to the circle"),
        _("They will see its members, its games and its standings, even if it is closed or they were banned."),
        gettext_noop("Added to a circle."),
        _add,
        Adding,
        applies_to=lambda member: not _is_current(member),
    ),
    "lead": Task(
        _("Make a leader"),
        _("A leader can change or delete the circle, remove its members, and read all its games."),
        gettext_noop("Made a leader of a circle."),
        lambda circle, player, values: membership.set_leader(circle, player.pk, True),
        applies_to=lambda member: _is_current(member) and not member.leader and not member.without_device,
    ),
    "unlead": Task(
        _("Make an ordinary member"),
        _("They stay in the circle, and no longer lead it."),
        gettext_noop("Made an ordinary member of a circle."),
        lambda circle, player, values: membership.set_leader(circle, player.pk, False),
        applies_to=lambda member: member.leader,
    ),
    "remove": Task(
        _("Remove from the circle"),
        _(
            "They leave its lobby and its standings. If they are its last leader, the longest-standing member leads. "
            "If nobody with a device is left, the circle is deleted, unless it is a member list's class."
        ),
        gettext_noop("Removed from a circle."),
        lambda circle, player, values: membership.remove(circle, player.pk, values["ban"]),
        Removing,
        applies_to=_is_current,
    ),
    "unban": Task(
        _("Lift the ban"),
        _("They can join again with the circle's code."),
        gettext_noop("Lifted a ban from a circle."),
        lambda circle, player, values: membership.lift_ban(circle, player.pk),
        applies_to=lambda member: member.status == MemberStatus.BANNED,
    ),
}
