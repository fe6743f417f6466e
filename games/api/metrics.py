from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from secrets import compare_digest

from django.conf import settings
from django.db import Error
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from rest_framework.request import Request

from games.api.socket import session
from games.engine import announcing
from games.fairness import heartbeats
from games.models import Game
from games.rules.state import UNFINISHED
from games.selectors import updates
from vatra_service.api import observing
from vatra_service.api.handoff import Work
from vatra_service.api.problems import NOT_AUTHENTICATED, NOT_FOUND
from vatra_service.common import metrics
from vatra_service.server.health import ForMachines
from vatra_service.server.threads import LIMITS

_COUNTED = (
    observing.REQUESTS,
    observing.REQUEST_SECONDS,
    observing.SHED,
    announcing.EVENTS,
    announcing.TIMER_LATENESS,
    updates.BUILT,
)


class Everything(Collector):
    def collect(self) -> Iterator[Metric]:
        totals = metrics.totals()
        if totals is not None:
            yield from (metric.family(_zeros() | totals) for metric in _COUNTED)
        if settings.REDIS_URL:
            yield GaugeMetricFamily("vatra_redis_up", "Whether Redis answers.", totals is not None)
        stored: list[Metric] = []
        with suppress(Error):
            stored = list(_from_the_database())
        yield GaugeMetricFamily("vatra_database_up", "Whether the database answers.", bool(stored))
        yield from stored


@cache
def _zeros() -> dict[metrics.Sample, float]:
    """A series that first appears at 1 has no rate, so what is alerted on is there from the start."""
    routes = [*observing.routes(), *session.ROUTES]
    failures = [(observing.REQUESTS.name, *route, status) for route in routes for status in ("500", "503")]
    shed = [(observing.SHED.name, lane) for lane in (*(each.lane for each in LIMITS.values()), "streams")]
    timers = [(announcing.TIMER_LATENESS.name, str(timer), metrics.SUM) for timer in (*UNFINISHED, "bot")]
    return dict.fromkeys([*failures, *shed, *timers], 0)


def _from_the_database() -> Iterator[Metric]:
    yield GaugeMetricFamily("vatra_live_games", "Games that are not over.", Game.objects.unfinished().count())
    yield GaugeMetricFamily("vatra_overdue_games", "Games stuck past their deadline.", Game.objects.overdue().count())
    if settings.REDIS_URL:
        alive = heartbeats.celery_is_alive()
        yield GaugeMetricFamily("vatra_celery_up", "Whether the worker and beat run the timers.", alive)


class Metrics(ForMachines):
    reading = Work.SLOW

    def get(self, request: Request) -> HttpResponse:
        if not settings.METRICS_TOKEN:
            raise NOT_FOUND(_("Metrics are off. Set VATRA_METRICS_TOKEN to turn them on."))
        given = request.headers.get("Authorization", "")
        if not compare_digest(given.encode(), f"Bearer {settings.METRICS_TOKEN}".encode()):
            raise NOT_AUTHENTICATED(_("Send VATRA_METRICS_TOKEN as the header Authorization: Bearer <token>."))
        return HttpResponse(generate_latest(Everything()), CONTENT_TYPE_LATEST)
