"""How the whole club is doing. No figure here costs more as finished games pile up."""

from datetime import date, timedelta

from django.db.models import Exists, OuterRef, Sum

from games.models import DailyCount, Reaction, Seat
from vatra_service.common import clock

DAYS = 30
LATEST_REACTIONS = 2000


def games_a_day() -> dict[date, int]:
    """Games finished on each UTC day up to today, oldest first."""
    today = clock.now().date()
    days = [today - timedelta(days=ago) for ago in reversed(range(DAYS))]
    counted = dict(DailyCount.objects.filter(day__gte=days[0]).values_list("day").annotate(Sum("games")))
    return {day: counted.get(day, 0) for day in days}


def reaction_times() -> list[int]:
    """People's slams among the latest reactions, as the server measured them."""
    person = Seat.objects.filter(game=OuterRef("result__hand__game"), number=OuterRef("seat"), player__isnull=False)
    latest = Reaction.objects.order_by("-pk").values_list("elapsed_ms", "by_fire", Exists(person))[:LATEST_REACTIONS]
    # Sifted here, as a query for people's slams alone could read any number of bots' on its way.
    return [ms for ms, by_fire, by_person in latest if by_person and not by_fire and ms is not None]
