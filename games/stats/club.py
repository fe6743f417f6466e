"""How the whole club is doing. No figure here costs more as finished games pile up."""

from datetime import date, datetime, time, timedelta

from django.db.models import Exists, OuterRef, Sum
from django.db.models.functions import TruncDate
from django.utils import timezone

from games.models import FinishCount, Reaction, Seat
from vatra_service.common import clock

DAYS = 30
LATEST_REACTIONS = 2000


def games_a_day() -> dict[date, int]:
    """Games finished on each of the club's days up to today, oldest first."""
    today = timezone.localdate(clock.now())
    days = [today - timedelta(days=ago) for ago in reversed(range(DAYS))]
    lately = FinishCount.objects.filter(quarter__gte=timezone.make_aware(datetime.combine(days[0], time.min)))
    counted = dict(lately.annotate(day=TruncDate("quarter")).values_list("day").annotate(Sum("games")))
    return {day: counted.get(day, 0) for day in days}


def reaction_times() -> list[int]:
    """People's counted times among the latest reactions, without those of bots and programs."""
    person = Seat.objects.filter(game=OuterRef("result__hand__game"), number=OuterRef("seat"), player__automated=False)
    latest = Reaction.objects.order_by("-pk").values_list("ms", "by_fire", Exists(person))[:LATEST_REACTIONS]
    # Filtered in Python, as a query for people's slams alone might scan any number of bots' slams first.
    return [ms for ms, by_fire, by_person in latest if by_person and not by_fire and ms is not None]
