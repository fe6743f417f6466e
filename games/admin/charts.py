"""Bar charts, laid out in percentages so that they stretch to any width while their text keeps its size."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from statistics import median
from typing import NamedTuple

from django.template.defaultfilters import floatformat
from django.utils.formats import date_format, number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

_BAND_MS = 100
_SLOW_MS = 2000


class Column(NamedTuple):
    label: str
    value: int
    tick: str = ""


class Bar(NamedTuple):
    column: Column
    left: float
    width: float
    height: float

    @property
    def top(self) -> float:
        return 100 - self.height


class Chart(NamedTuple):
    summary: str
    columns: list[Column]

    @property
    def peak(self) -> int:
        return max(column.value for column in self.columns)

    @property
    def bars(self) -> list[Bar]:
        step, peak = 100 / len(self.columns), self.peak
        return [
            Bar(column, left=index * step, width=step * 0.85, height=100 * column.value / peak)
            for index, column in enumerate(self.columns)
        ]


def of_days(games: Mapping[date, int]) -> Chart | None:
    total = sum(games.values())
    if not total:
        return None
    columns = []
    for index, (day, count) in enumerate(games.items()):
        # Translators: A day and its month, in the letters of Django's `date` filter.
        label = date_format(day, pgettext("date format", "j M"))
        columns.append(Column(label, count, tick="" if index % 6 else label))
    summary = ngettext(
        "%(total)s game finished in %(days)s days, %(today)s today.",
        "%(total)s games finished in %(days)s days, %(today)s today.",
        total,
    )
    return Chart(summary % {"total": _whole(total), "days": len(games), "today": _whole(columns[-1].value)}, columns)


def of_reactions(times_ms: Sequence[int]) -> Chart | None:
    if not times_ms:
        return None
    bands = Counter(min(ms, _SLOW_MS) // _BAND_MS * _BAND_MS for ms in times_ms)
    columns = [
        Column(
            _("%(least)s to %(most)s ms") % {"least": start, "most": start + _BAND_MS - 1},
            bands[start],
            tick="" if start % 500 else f"{floatformat(start / 1000)} s",
        )
        for start in range(0, _SLOW_MS, _BAND_MS)
    ]
    columns.append(Column(_("%(least)s ms or more") % {"least": _SLOW_MS}, bands[_SLOW_MS], f"{_SLOW_MS / 1000:g}+"))
    summary = ngettext(
        "Median %(median)s ms over %(slams)s recent slam by people.",
        "Median %(median)s ms over %(slams)s recent slams by people.",
        len(times_ms),
    )
    return Chart(summary % {"median": _whole(median(times_ms)), "slams": _whole(len(times_ms))}, columns)


def _whole(number: float) -> str:
    return number_format(round(number), force_grouping=True)
