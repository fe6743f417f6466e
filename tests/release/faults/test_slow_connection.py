from django.db import connection

from games.engine import heartbeats
from games.models import Heartbeat


def test_the_time_that_a_beat_spends_connecting_counts_towards_an_outage(db, clock, monkeypatch):
    def connect_slowly():
        monkeypatch.undo()
        clock.ms += 1900

    clock.outage(2900)
    monkeypatch.setattr(connection, "ensure_connection", connect_slowly)
    heartbeats.beat(Heartbeat.Role.WEB)

    assert heartbeats.web_uptime(from_the_web=False).since == clock.ms
