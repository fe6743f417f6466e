"""Bar charts, laid out in percentages so that they stretch to any width while their text keeps its size."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from statistics import median
from typing import NamedTuple

from django.template.defaultfilters import pluralize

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
            Bar(column, left=place * step, width=step * 0.85, height=100 * column.value / peak)
            for place, column in enumerate(self.columns)
        ]


def of_days(games: Mapping[date, int]) -> Chart | None:
    total = sum(games.values())
    if not total:
        return None
    columns = []
    for place, (day, count) in enumerate(games.items()):
        label = f"{day.day} {day:%b}"
        columns.append(Column(label, count, tick="" if place % 6 else label))
    return Chart(
        f"{total:,} game{pluralize(total)} finished in {len(games)} days, {columns[-1].value:,} today.", columns
    )


def of_reactions(times_ms: Sequence[int]) -> Chart | None:
    if not times_ms:
        return None
    bands = Counter(min(ms, _SLOW_MS) // _BAND_MS * _BAND_MS for ms in times_ms)
    columns = [
        Column(f"{start} to {start + _BAND_MS - 1} ms", bands[start], tick="" if start % 500 else f"{start / 1000:g} s")
        for start in range(0, _SLOW_MS, _BAND_MS)
    ]
    columns.append(Column(f"{_SLOW_MS} ms or more", bands[_SLOW_MS], tick=f"{_SLOW_MS / 1000:g}+"))
    slams = len(times_ms)
    return Chart(f"Median {median(times_ms):,.0f} ms over {slams:,} recent slam{pluralize(slams)} by people.", columns)
