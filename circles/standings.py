"""A circle's points table, of all time or of tonight."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Q

from circles import selectors
from circles.models import Circle, MemberStatus, Place
from games.selectors.labels import told_apart
from games.selectors.snapshots import Name
from games.stats.points import Ranked, Score, rank
from games.stats.points_tables import add_up
from players.models import Player
from vatra_service.common import clock

GAP = timedelta(hours=6)


def start_of_tonight(circle: Circle) -> datetime:
    """When the first game after the last gap ended. If the gap lasts until now, no game is as late as this."""
    start = clock.now() + timedelta.resolution
    while earlier := circle.scores.filter(played_at__gt=start - GAP, played_at__lt=start).order_by("played_at").first():
        start = earlier.played_at
    return start


def of_circle(circle: Circle, since: datetime | None = None) -> list[Ranked]:
    """Everyone who has played, but for the removed and the suspended. All time also has the members who have not."""
    places = Place.objects.filter(
        score__in=circle.scores.filter(played_at__gte=since) if since else circle.scores.all()
    )
    members = {UUID(each.player_id): each.label for each in selectors.members_of(circle)}
    scores = {} if since else {player_id: Score(player_id) for player_id in members}
    scores |= {score.player_id: score for score in add_up(places, "player_id")}
    removed = circle.members.filter(status__in=(MemberStatus.REMOVED, MemberStatus.BANNED)).values("player")
    ranked = Player.objects.filter(~Q(pk__in=removed), pk__in=scores, suspended_at=None).order_by("joined_at", "pk")
    names = {pk: Name(username, shown) for pk, username, shown in ranked.values_list("pk", "username", "display_name")}
    labels = _labels(members, names)
    return [each._replace(label=labels[each.score.player_id]) for each in rank(scores[pk] for pk in names)]


def _labels(members: dict[UUID, str], names: dict[UUID, Name]) -> dict[UUID, str]:
    """Members keep the labels that they have in the circle."""
    wanted = {pk: Name(None, label) for pk, label in members.items()}
    wanted |= {pk: name for pk, name in names.items() if pk not in members}
    return dict(zip(wanted, told_apart(list(wanted.values())), strict=True))
