"""Prometheus metrics, totalled over all processes: each one adds its new counts to Redis every second."""

import threading
import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from django.conf import settings
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric
from redis import Redis

from vatra_service.common import redis

_KEY = "vatra:metrics"
_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
SUM = "sum"

Sample = tuple[str, ...]  # a metric's name, then its label values

_unshared: defaultdict[Sample, float] = defaultdict(float)
_lock = threading.Lock()
_sharing = threading.Lock()


class Count(NamedTuple):
    name: str
    help: str
    labels: tuple[str, ...]

    def add(self, *labels: str) -> None:
        with _lock:
            _unshared[(self.name, *labels)] += 1
            _keep_sharing()

    def family(self, totals: Mapping[Sample, float]) -> Metric:
        family = CounterMetricFamily(self.name, self.help, labels=self.labels)
        for labels, value in _samples(self.name, totals):
            family.add_metric(labels, value)
        return family


class Durations(NamedTuple):
    name: str
    help: str
    label: str

    def add(self, label: str, seconds: float) -> None:
        _add({(self.name, label, str(bisect_left(_BUCKETS, seconds))): 1, (self.name, label, SUM): seconds})

    def family(self, totals: Mapping[Sample, float]) -> Metric:
        family = HistogramMetricFamily(self.name, self.help, labels=[self.label])
        bounds = [*map(str, _BUCKETS), "+Inf"]
        for label in sorted({labels[0] for labels, _ in _samples(self.name, totals)}):
            counts = accumulate(totals.get((self.name, label, str(index)), 0) for index in range(len(bounds)))
            family.add_metric([label], list(zip(bounds, counts, strict=True)), totals[self.name, label, SUM])
        return family


def totals() -> dict[Sample, float] | None:
    """The totals of all processes. None while Redis is away, as Prometheus would read partial totals as a reset."""
    if not settings.REDIS_URL:
        with _lock:
            return dict(_unshared)
    stored: Any = redis.attempt(lambda client: client.hgetall(_KEY)) if _share() else None
    return (
        None if stored is None else {tuple(name.decode().split("\t")): float(value) for name, value in stored.items()}
    )


def _samples(name: str, totals: Mapping[Sample, float]) -> Iterator[tuple[Sample, float]]:
    return ((sample[1:], value) for sample, value in sorted(totals.items()) if sample[0] == name)


def _add(amounts: Mapping[Sample, float]) -> None:
    with _lock:
        for sample, amount in amounts.items():
            _unshared[sample] += amount
        _keep_sharing()


def _share() -> bool:
    with _sharing:
        with _lock:
            amounts = dict(_unshared)
            _unshared.clear()

        def send(client: Redis) -> object:
            commands = client.pipeline()
            for sample, amount in amounts.items():
                commands.hincrbyfloat(_KEY, "\t".join(sample), amount)
            return commands.execute()

        if amounts and redis.attempt(send) is None:
            _add(amounts)
            return False
        return True


@cache
def _keep_sharing() -> None:
    def share_every_second() -> None:
        while True:
            time.sleep(1)
            _share()

    if settings.REDIS_URL:
        threading.Thread(target=share_every_second, name="metrics", daemon=True).start()
