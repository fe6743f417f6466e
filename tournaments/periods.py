"""Which games a period counts. A short one must not single out a private game, and so tell who played and who lost."""

from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from django.db.models import Q

# No game lies outside these, and adding a day to them overflows in no time zone.
_EARLIEST, _LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)


class Period(NamedTuple):
    """`until` is left out. `zone` says where its days begin."""

    since: datetime | None
    until: datetime | None
    zone: tzinfo

    def counts(self, ended_at: str, known: Q) -> Q:
        """Matches rows by their field `ended_at`. A game that is not `known` counts only if its whole day does."""
        since, until = _in_range(self.since or _EARLIEST), _in_range(self.until or _LATEST)
        first, last = self._midnight(since), self._midnight(until)
        if first < since:
            first = self._midnight(since, days_on=1)
        return _between(ended_at, since, until) & (known | _between(ended_at, first, last))

    def _midnight(self, moment: datetime, days_on: int = 0) -> datetime:
        day = moment.astimezone(self.zone).date() + timedelta(days=days_on)
        return datetime.combine(day, time.min, self.zone).astimezone(UTC)


def _in_range(moment: datetime) -> datetime:
    return min(max(moment, _EARLIEST), _LATEST).astimezone(UTC)


def _between(field: str, since: datetime, until: datetime) -> Q:
    return Q((f"{field}__gte", since), (f"{field}__lt", until))
