"""Reads what the web processes' heartbeats have stored: how far each has got, their outages and their handovers."""

import threading
from functools import cached_property
from typing import NamedTuple

from django.db.models import CharField, DateTimeField, Q

from games import models
from games.models import Handover, WebProcess
from games.rules.trouble import Outage, Trouble
from games.rules.values import Moment
from games.selectors.snapshots import GameSnapshot
from games.simulation import is_simulating
from vatra_service.common import clock
from vatra_service.db.compiled import Among, CompiledQuery, Parameter

UNNOTICED_MS = 20_000  # for how long a client trusts a stream that has gone silent
_FROM_THE_FUTURE_MS = 500

beat_wanted = threading.Event()  # an idle process beats seldom, unless someone is waiting for it

_processes = CompiledQuery(lambda: WebProcess.objects.values_list("passed_at", "held"))
_handovers = CompiledQuery(
    lambda: Handover.objects.filter(fire_id=Parameter(CharField())).values_list("asked_at", "at")
)
_outages = CompiledQuery(
    lambda: models.Outage.objects.filter(
        Q(game="") | Q(Among("game")), ended_at__gt=Parameter(DateTimeField(), index=1)
    ).values_list("cause", "began_at", "ended_at")
)


class _Process(NamedTuple):
    passed_at: Moment
    held: dict[str, Moment]


class Uptime:
    """For one batch. Ask `has_passed` first: a process stores outages and handovers before it says it is past them."""

    def has_passed(self, moment: Moment) -> bool:
        latest = clock.now_ms() + _FROM_THE_FUTURE_MS  # a later beat was made before the clock was set back
        passed = all(moment <= process.passed_at <= latest for process in self._processes)
        if not passed:
            beat_wanted.set()
        return passed

    def holds_nothing(self, game_id: str, before: Moment) -> bool:
        """Whether every move that reached any process before then is stored or refused."""
        clear = self.has_passed(before) and all(each.held.get(game_id, before) >= before for each in self._processes)
        if not clear:
            beat_wanted.set()
        return clear

    def turned_moves_away(self, table: GameSnapshot, start: Moment, end: Moment) -> bool:
        return any(outage.began < end for _, outage in self._outages(table, since=start))

    def trouble(self, table: GameSnapshot, complete: bool) -> Trouble:
        fire, stored_at = table.state.current_fire, 0
        first: dict[int, tuple[Moment, Moment]] = {}  # by seat: when it was told, and since when it had waited
        for asked_at, at in sorted(_handovers(fire.id), key=lambda row: row[1], reverse=True):
            first |= {int(seat): (clock.to_ms(at), asked) for seat, asked in asked_at.items()}
            stored_at = stored_at if asked_at else clock.to_ms(at)
        # The time until a racer asked is their own, so that nobody gains by connecting late.
        handed_at = {seat: max(stored_at, at - max(0, asked - fire.at)) for seat, (at, asked) in first.items()}
        came_late = frozenset(seat for seat, (_, asked) in first.items() if asked > fire.at)
        outages = self._outages(table, since=fire.at - UNNOTICED_MS)
        of_slams = tuple(outage for cause, outage in outages if cause != models.Outage.Cause.OVERLOAD)
        lost_a_process = any(cause == models.Outage.Cause.LOST for cause, _ in outages)
        return Trouble(complete, stored_at, handed_at, of_slams, lost_a_process, came_late)

    @cached_property
    def _processes(self) -> list[_Process]:
        return [] if is_simulating() else [_Process(clock.to_ms(at), held) for at, held in _processes()]

    def _outages(self, table: GameSnapshot, since: Moment) -> list[tuple[str, Outage]]:
        subjects = [table.id, *(str(seat.player_id) for seat in table.state.people)]
        rows = [] if is_simulating() else _outages(subjects, clock.to_datetime(since))
        return [(cause, Outage(clock.to_ms(began), clock.to_ms(ended))) for cause, began, ended in rows]
