from django.db.models import Min

from games.fairness.heartbeats import Heartbeat
from games.models import Game, WebProcess
from games.timers import checks
from vatra_service.common import clock


class SetClock:
    """The server's clock, which moves only when a test moves it, and the heartbeat of its one web process."""

    def __init__(self):
        self.ms = 1_800_000_000_000
        self._pulse = None

    def beat(self, held=None, gaps=()):
        self._pulse = self._pulse or Heartbeat()
        self._pulse.passed_at = self.ms  # as if it had been beating all along
        self._pulse.beat(self.ms, held or {}, gaps)

    def advance(self, ms, held=None):
        """Time passes with the web up, but no timer has looked yet."""
        self.ms += ms
        self.beat(held)

    def run(self, ms):
        """Time passes, and every timer fires on time."""
        end, swept_at = self.ms + ms, 0
        while (due_at := next_look(after=swept_at)) is not None and due_at <= end:
            self.advance(max(0, due_at - self.ms))
            checks.sweep()
            swept_at = self.ms  # a game that is still due is stuck, and must not hang the test
        self.advance(end - self.ms)

    def silence(self, ms):
        """Time passes without a beat."""
        self.beat()
        self.ms += ms

    def outage(self, ms):
        """The web process is stopped, and another starts so much later."""
        self.silence(ms)
        WebProcess.objects.filter(pk=self._pulse.id).update(stopped=True)
        self._pulse = None
        self.beat()
        self._pulse.retire_silent_processes()


def next_look(after):
    later = Game.objects.unfinished().filter(due_at__gt=clock.to_datetime(after))
    soonest = later.aggregate(at=Min("due_at"))["at"]
    return clock.to_ms(soonest) if soonest else None
