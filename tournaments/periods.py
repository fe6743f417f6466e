"""Which games a period counts. A short one must not single out a private game, and so tell who played and who lost."""

from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from django.db.models import Q

# No game lies outside these, and adding a day to them overflows in no time zone.
_EARLIEST, _LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)


class Span(NamedTuple):
    since: datetime
    until: datetime

    def holds(self, field: str) -> Q:
        return Q((f"{field}__gte", self.since), (f"{field}__lt", self.until))


class Period(NamedTuple):
    """`until` is left out. `zone` says where its days begin."""

    since: datetime | None
    until: datetime | None
    zone: tzinfo

    def split(self) -> tuple[Span | None, list[Span]]:
        """Its whole days, and the parts of days before and after them."""
        since, until = _in_range(self.since or _EARLIEST), _in_range(self.until or _LATEST)
        first = since if since in (_EARLIEST, self._midnight(since)) else self._midnight(since, days_on=1)
        last = until if until == _LATEST else self._midnight(until)
        if first >= last:
            return None, [Span(since, until)]
        return Span(first, last), [part for part in (Span(since, first), Span(last, until)) if part.since < part.until]

    def _midnight(self, moment: datetime, days_on: int = 0) -> datetime:
        day = moment.astimezone(self.zone).date() + timedelta(days=days_on)
        return datetime.combine(day, time.min, self.zone).astimezone(UTC)


def _in_range(moment: datetime) -> datetime:
    return min(max(moment, _EARLIEST), _LATEST).astimezone(UTC)
