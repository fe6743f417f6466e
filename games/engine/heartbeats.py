"""Signs of life in the database, from which outages are known."""

from typing import NamedTuple

from django.db import connection
from django.db.models import Case, F, Value, When

from games.models import Heartbeat
from games.rules.values import Moment
from vatra_service.common import clock

STALE_AFTER_MS = 3000
WEB_BEAT_MS = 200
# A deadline is applied only if a web process beat this close before it, so not in an outage's first seconds either.
_VOUCHES_FOR_MS = 250
_RECONNECTING_MS = 1000


class Uptime(NamedTuple):
    """The latest unbroken stretch in which some web process could take moves."""

    since: Moment
    until: Moment

    def vouches_for(self, due_at: Moment) -> bool:
        return due_at <= self.until + _VOUCHES_FOR_MS

    def broke(self, waiting_since: Moment, due_at: Moment) -> bool:
        """Whether a wait ran out during an outage, or before clients could reconnect after one."""
        return waiting_since < self.since and due_at < self.since + _RECONNECTING_MS


def beat(role: Heartbeat.Role) -> None:
    connection.ensure_connection()  # may take seconds, which belong to the gap before this beat
    now = clock.now()
    stale_before = clock.to_datetime(clock.to_ms(now) - STALE_AFTER_MS)
    up_since = Case(When(beat_at__lt=stale_before, then=Value(now)), default=F("up_since"))
    if not Heartbeat.objects.filter(role=role, beat_at__lte=now).update(up_since=up_since, beat_at=now):
        Heartbeat.objects.get_or_create(role=role, defaults={"beat_at": now, "up_since": now})


def is_alive(role: Heartbeat.Role) -> bool:
    fresh_since = clock.to_datetime(clock.now_ms() - STALE_AFTER_MS)
    return Heartbeat.objects.filter(role=role, beat_at__gte=fresh_since).exists()


def web_uptime(from_the_web: bool) -> Uptime:
    """A web process that asks is itself proof that the web is up now."""
    now = clock.now_ms()
    heartbeat = Heartbeat.objects.filter(role=Heartbeat.Role.WEB).first()
    if heartbeat is None or clock.to_ms(heartbeat.up_since) > now + STALE_AFTER_MS:
        return Uptime(0, now)  # nothing is known of this time, as when the demo plays games in the past
    stored = Uptime(clock.to_ms(heartbeat.up_since), clock.to_ms(heartbeat.beat_at))
    if not from_the_web:
        return stored
    if now - stored.until <= STALE_AFTER_MS:
        return Uptime(stored.since, now)
    beat(Heartbeat.Role.WEB)
    return Uptime(now, now)
