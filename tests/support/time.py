from games.engine import heartbeats
from games.models import Heartbeat
from games.timers import looking
from vatra_service.common import clock


class SetClock:
    """The server's clock, which moves only when a test moves it."""

    def __init__(self):
        self.ms = 1_800_000_000_000

    def advance(self, ms):
        """Time passes with the web up, but no timer has looked yet."""
        heartbeats.beat(Heartbeat.Role.WEB)
        self.ms += ms
        Heartbeat.objects.filter(role=Heartbeat.Role.WEB).update(beat_at=clock.now())

    def run(self, ms):
        """Time passes, and every timer fires on time."""
        end, swept_at = self.ms + ms, 0
        while (due_at := looking.next_look(after=swept_at)) is not None and due_at <= end:
            self.advance(max(0, due_at - self.ms))
            looking.sweep()
            swept_at = self.ms  # a game that is still due is stuck, and must not hang the test
        self.advance(end - self.ms)

    def outage(self, ms):
        """Time passes with no web process."""
        heartbeats.beat(Heartbeat.Role.WEB)
        self.ms += ms
