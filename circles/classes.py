"""Makes a closed circle of each class in a member list. An import only adds people, and undoes nobody's going."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Count
from django.utils.translation import gettext as _

from circles import leading, membership
from circles.models import CODE_LENGTH, MOST_CIRCLES, MOST_MEMBERS, Circle, Member, MemberStatus
from games.models.game import MAX_NAME
from players.classes import Forecast, Listed
from players.models import Player
from vatra_service.common import clock, spelled_codes
from vatra_service.db import locks, sql

_ONE_ENROLMENT = timedelta(days=30)


@dataclass
class _Change:
    listed: Listed
    circle: Circle | None
    succeeds: Circle | None = None  # of the pupils who had this class's name before
    joining: list[UUID] = field(default_factory=list)
    leader: Player | None = None  # who begins to lead it
    sentences: list[str] = field(default_factory=list)


def forecast(listed: list[Listed], leader: Player | None, **signal: Any) -> list[Forecast]:
    changes = _changes(listed, leader)
    return [Forecast(each.listed.name, each.sentences, bool(each.joining or each.leader)) for each in changes]


def make_circles(listed: list[Listed], leader: Player | None, **signal: Any) -> None:
    """If another import makes one of the circles meanwhile, a unique constraint stops this one."""
    locks.lock(Circle, Circle.objects.filter(imported_as__in=map(_imported_as, listed)).values_list("pk", flat=True))
    changes = [each for each in _changes(listed, leader) if each.joining or each.leader]
    for earlier in filter(None, (each.succeeds for each in changes)):
        earlier.imported_as = f"#{earlier.pk}"  # still a class, but one that no list names
        earlier.save(update_fields=["imported_as"])
    made = iter(_create([each.listed for each in changes if each.circle is None]))
    now, rows = clock.now(), []
    for change in changes:
        circle, leader_id = change.circle or next(made), change.leader.pk if change.leader else None
        if leader_id and leader_id not in change.joining:
            membership.set_leader(circle, leader_id, True)
        alike = {"circle_id": circle.pk, "joined_at": now, "named_at": now}
        rows += [{"player_id": each, "leader": each == leader_id, **alike} for each in change.joining]
    sql.ready_insert(Member, rows)()


def _create(listed: list[Listed]) -> list[Circle]:
    """The rest share the first one's terms and one INSERT, as SQLite's lock is held meanwhile."""
    if not listed:
        return []
    first = leading.create(listed[0].name, None, closed=True, imported_as=_imported_as(listed[0]))
    alike = {"closed": True, "terms": first.terms, "options": first.options}
    rest = [
        Circle(name=each.name, imported_as=_imported_as(each), code=spelled_codes.generate(CODE_LENGTH), **alike)
        for each in listed[1:]
    ]
    return [first, *Circle.objects.bulk_create(rest)]


def _imported_as(listed: Listed) -> str:
    return listed.key[:MAX_NAME]


def _changes(listed: list[Listed], leader: Player | None) -> list[_Change]:
    circles = {each.imported_as: each for each in Circle.objects.filter(imported_as__in=map(_imported_as, listed))}
    statuses: dict[UUID, dict[UUID, str]] = defaultdict(dict)
    led, pupils = set(), defaultdict(set)
    members = Member.objects.filter(circle__in=circles.values()).values_list("circle", "player", "status", "leader")
    for circle_id, player_id, status, leads in members:
        statuses[circle_id][player_id] = status
        if leads:
            led.add(circle_id)
        elif status == MemberStatus.CURRENT:
            pupils[circle_id].add(player_id)
    everyone = {player_id for each in listed for player_id in each.members}
    counted = Member.objects.current().values_list("player").annotate(circles=Count("pk"))
    at_their_limit = {player_id for player_id, _circles in counted.filter(circles__gte=MOST_CIRCLES)}
    room_of_leader = MOST_CIRCLES - Member.objects.current().filter(player=leader).count() if leader else 0
    changes = []
    for each in listed:
        change = _Change(each, circle := circles.get(_imported_as(each)))
        if circle and _has_other_pupils(circle, pupils[circle.pk], each, everyone):
            change = _Change(each, None, succeeds=circle)
            change.sentences.append(
                _("These are not the pupils of the circle “%(name)s”, who keep it.") % {"name": circle.name}
            )
            circle = None
        known = statuses[circle.pk] if circle else {}
        if _plan_members(change, known, at_their_limit) and not (circle and circle.pk in led):
            _plan_leader(change, known, leader, may_join=room_of_leader > 0)
        if leader and leader.pk in change.joining and (room_of_leader := room_of_leader - 1) <= 0:
            at_their_limit.add(leader.pk)
        changes.append(change)
    return changes


def _has_other_pupils(circle: Circle, pupils: set[UUID], listed: Listed, everyone: set[UUID]) -> bool:
    """Tells a new year's class from a few newcomers, and from the second half of a list that is imported in parts."""
    staying, moved = pupils & listed.members.keys(), pupils & everyone - listed.members.keys()
    is_a_whole_class = 2 * len(listed.members) >= len(pupils) and clock.now() - circle.created_at > _ONE_ENROLMENT
    return 2 * len(staying) < len(pupils) and (2 * len(moved) > len(pupils) or is_a_whole_class)


def _size(known: dict[UUID, str]) -> int:
    return sum(status == MemberStatus.CURRENT for status in known.values())


def _plan_members(change: _Change, known: dict[UUID, str], at_their_limit: set[UUID]) -> bool:
    """Says whether there is room. Without it nobody joins, as any choice among the class would be arbitrary."""
    names, say = change.listed.members, change.sentences.append
    joining = [each for each in names if each not in known and each not in at_their_limit]
    if _size(known) + len(joining) > MOST_MEMBERS:
        full = _("A circle has at most %(most)s members, so nobody is added to one. They still get their accounts.")
        say(full % {"most": MOST_MEMBERS})
        return False
    change.joining = joining
    if change.circle:
        sizes = {"name": change.circle.name, "size": _size(known), "count": len(joining)}
        say(_("The circle “%(name)s” exists. Members: %(size)s. Joining: %(count)s.") % sizes)
    elif joining:
        say(_("A new closed circle. Joining: %(count)s.") % {"count": len(joining)})
    if gone := [name for each, name in names.items() if known.get(each, MemberStatus.CURRENT) != MemberStatus.CURRENT]:
        say(_("Not added again, as they left or were removed: %(names)s.") % {"names": ", ".join(gone)})
    if busy := [name for each, name in names.items() if each not in known and each in at_their_limit]:
        crowded = _("Not added, as they are in %(most)s circles: %(names)s.")
        say(crowded % {"most": MOST_CIRCLES, "names": ", ".join(busy)})
    return bool(change.circle or joining)


def _plan_leader(change: _Change, known: dict[UUID, str], leader: Player | None, may_join: bool) -> None:
    if leader and leader.pk not in known and leader.pk not in change.joining:
        if not may_join:
            busy = _("%(name)s cannot be in more than %(most)s circles.")
            change.sentences.append(busy % {"name": leader.display_name, "most": MOST_CIRCLES})
        elif _size(known) + len(change.joining) < MOST_MEMBERS:
            change.joining.insert(0, leader.pk)
    if leader and (leader.pk in change.joining or known.get(leader.pk) == MemberStatus.CURRENT):
        change.leader = leader
        change.sentences.append(_("Its leader will be %(name)s.") % {"name": leader.display_name})
    else:
        change.sentences.append(_("It will have no leader. Staff can choose one under Circles."))
