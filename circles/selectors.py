"""Who may see a circle, and what they get."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Count, QuerySet
from django.utils.translation import gettext_lazy as _

from circles.models import CODE_LENGTH, Circle, Member, MemberStatus
from games.models import Game
from games.rules.options import Options
from games.rules.state import OVER, Phase
from games.rules.values import Timestamp, Uuid, Value
from games.selectors import snapshots
from games.selectors.access import Viewer
from games.selectors.labels import told_apart
from games.selectors.snapshots import GameSnapshot, Name, Penalties
from vatra_service.api.problems import NOT_FOUND, Problem
from vatra_service.api.shapes import timestamp
from vatra_service.common import spelled_codes


class CircleMember(Value, frozen=True):
    """Show `label`, which tells apart members whose names look alike.

    `without_device`: a leader added them by name, and they have never signed in.
    """

    player_id: Uuid
    username: str | None
    display_name: str
    label: str
    guest: bool
    automated: bool
    leader: bool
    without_device: bool
    joined_at: Timestamp


class BannedPlayer(Value, frozen=True):
    player_id: Uuid
    display_name: str


class CircleTerms(Value, frozen=True):
    """The penalties of the circle's tables. A new table takes the plan as it is then, or the default plan if the club
    no longer allows these.
    """

    plan: str | None
    penalties: Penalties
    on_screen: bool


class CircleView(Value, frozen=True):
    """`table` is the open lobby, or else the latest game in play. `leading`: you are one of the `leaders`.

    `members` has the longest-standing first. `banned` is for leaders, and empty for the others.
    """

    id: Uuid
    code: str
    join_url: str
    name: str
    closed: bool
    options: Options
    terms: CircleTerms
    created_at: Timestamp
    leaders: list[Uuid]
    leading: bool
    member_count: int
    members: list[CircleMember]
    banned: list[BannedPlayer]
    table: Uuid | None
    table_phase: Phase | None


def circles_of(player_id: str | UUID) -> QuerySet[Circle]:
    return Circle.objects.filter(pk__in=Member.objects.current().filter(player__pk=player_id).values("circle"))


def no_such_circle() -> Problem:
    return NOT_FOUND(_("There is no such circle, or you are not in it. With its code, use POST /circles/join."))


def read_code(text: str) -> str | None:
    return spelled_codes.in_link(text, CODE_LENGTH)


def join_url(circle: Circle, base_url: str) -> str:
    return f"{base_url}/circles/{circle.pk}?code={circle.code}"


def lets_watch(table: GameSnapshot, player_id: str, **signal: Any) -> bool:
    """Members may watch a game while it lasts, and leaders may look back at it too."""
    members = Member.objects.current().filter(circle__pk=str(table.circle), player__pk=player_id)
    return (members.filter(leader=True) if table.state.phase in OVER else members).exists()


def open_tables(circle_ids: Iterable[UUID]) -> dict[str, list[GameSnapshot]]:
    """The unfinished games by circle, but for tournaments' tables: the fullest lobbies first, then the latest games."""
    games = Game.objects.unfinished().filter(circle_id__in=circle_ids).values_list("id", flat=True)
    readable = (each for each in snapshots.load_each(list(games)).values() if isinstance(each, GameSnapshot))
    tables = defaultdict(list)
    for table in sorted(readable, key=_precedence):
        if table.circle and not table.state.tournament and table.state.phase not in OVER:
            tables[table.circle].append(table)
    return tables


def _precedence(table: GameSnapshot) -> tuple[int, ...]:
    state = table.state
    if state.phase is Phase.LOBBY:
        return 0, len(state.seats) >= state.options.max_players, -len(state.people), table.created_at
    return 1, -table.created_at


def members_of(circle: Circle) -> list[CircleMember]:
    """The longest-standing first. Of two whose names look alike, the one who has had it longer keeps it as a label."""
    rows = list(circle.members.current().select_related("player").order_by("named_at", "pk"))
    labels = told_apart([Name(row.player.username, row.player.display_name) for row in rows])
    return [
        CircleMember(
            player_id=str(row.player_id),
            username=row.player.username,
            display_name=row.player.display_name,
            label=label,
            guest=row.player.guest,
            automated=row.player.automated,
            leader=row.leader,
            without_device=row.without_device,
            joined_at=timestamp(row.joined_at),
        )
        for row, label in sorted(zip(rows, labels, strict=True), key=lambda pair: (pair[0].joined_at, pair[0].pk))
    ]


def views(circles: Sequence[Circle], viewer: Viewer, with_members: bool = True) -> list[CircleView]:
    """Without the members, any number of circles take the same few queries."""
    current = Member.objects.current().filter(circle__in=circles)
    counts = dict(current.values_list("circle").annotate(Count("pk")))
    leaders = defaultdict(list)
    for circle_id, player_id in current.filter(leader=True).order_by("joined_at", "pk").values_list("circle", "player"):
        leaders[circle_id].append(str(player_id))
    tables = open_tables([circle.pk for circle in circles])

    def view(circle: Circle) -> CircleView:
        terms, leading = circle.terms, viewer.player_id in leaders[circle.pk]
        table = next(iter(tables[str(circle.pk)]), None)
        return CircleView(
            id=str(circle.pk),
            code=circle.code,
            join_url=join_url(circle, viewer.base_url),
            name=circle.name,
            closed=circle.closed,
            options=circle.game_options,
            terms=CircleTerms(terms.plan_id, Penalties(**terms.penalties_in(viewer.language)), terms.on_screen),
            created_at=timestamp(circle.created_at),
            leaders=leaders[circle.pk],
            leading=leading,
            member_count=counts.get(circle.pk, 0),
            members=members_of(circle) if with_members else [],
            banned=_banned(circle) if with_members and leading else [],
            table=table.id if table else None,
            table_phase=table.state.phase if table else None,
        )

    return [*map(view, circles)]


def _banned(circle: Circle) -> list[BannedPlayer]:
    rows = circle.members.filter(status=MemberStatus.BANNED, player__erased_at=None).order_by("pk")
    return [
        BannedPlayer(str(player_id), name) for player_id, name in rows.values_list("player", "player__display_name")
    ]
