"""The service under test, and the faults that strike it."""

import signal
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import httpx
import psycopg

from tests.release.faults.record import Outage, Probe
from tests.support.stack import wait_until

FULL = ("postgres", "redis", "web", "worker", "beat")
EMBEDDED = ("web",)
WITH_POSTGRESQL = ("postgres", "web")
OUTAGE_SECONDS = 4.5  # longer than the tables' waits, and than the three seconds that make an outage
_CALM_SECONDS = 1


class Service:
    patience = 30  # seconds for a recovery

    def __init__(self, stack, parts, sabotage=None):
        self.stack, self.parts, self._sabotage = stack, parts, sabotage
        self.port = stack.port("web")
        for part in parts:
            self.start(part)
        wait_until(lambda: self._celery_ran_since(0), "Celery's first sweep", seconds=60)

    @property
    def sqlite_file(self):
        return Path(self.stack.env["VATRA_DATA_DIR"], "vatra.sqlite3")

    def rows(self, query):
        """Reads the database itself, so that the product does not vouch for its own work."""
        url = self.stack.env.get("DATABASE_URL")
        with closing(psycopg.connect(url) if url else sqlite3.connect(self.sqlite_file)) as database:
            return database.execute(query).fetchall()

    def strike(self, how, part, record):
        """Kills or freezes a part, brings it back, and waits for play to go on."""
        if how == "kill":
            self.stack.stop(part)
        else:
            self.stack.send_signal(part, signal.SIGSTOP)
        outage = Outage(how, part, began=time.time())
        if part == "postgres":
            outage.probes = self._probe(record.games[0])
        time.sleep(max(0, outage.began + OUTAGE_SECONDS - time.time()))  # real deadlines must fall in the outage
        outage.ended = time.time()
        if how == "kill":
            self.start(part)
        else:
            self.stack.send_signal(part, signal.SIGCONT)
        self.await_recovery(outage, record)

    def restart_web(self, number=signal.SIGKILL, seconds=1):
        """`seconds` is the pause between stopping and starting, which itself takes a second or more."""
        self.stack.stop("web", number)
        time.sleep(seconds)  # the outage
        self.start("web")

    def await_recovery(self, outage, record):
        moves = record.moves
        with suppress(TimeoutError):
            # The web process stands in for Celery, so moves alone would not show that the worker is back.
            wait_until(lambda: record.moves > moves and self._celery_ran_since(outage.ended), seconds=self.patience)
            outage.recovered_at = time.time()
        record.outages.append(outage)
        time.sleep(_CALM_SECONDS)  # so that each fault meets a service that is at work

    def start(self, part):
        if part in ("worker", "beat"):
            self.stack.celery(part)
        elif part != "web":
            getattr(self.stack, part)()
        elif self._sabotage:
            command = [sys.executable, "-m", "tests.release.faults.sabotage", self._sabotage, self.port]
            self.stack.start("web", command, self.is_ready)
        else:
            # With two processes, some followers are on another one than their game's players.
            self.stack.web(workers=2 if "redis" in self.parts else 1)

    def is_ready(self):
        return self._request("GET", "/readyz").status == 200

    def try_a_move(self, game):
        """One that changes nothing: a server that takes moves refuses it with a 409."""
        return self._request("POST", f"/api/v1{game.path}/resume", game.host_token)

    def _celery_ran_since(self, moment):
        if "worker" not in self.parts:
            return True
        beats = self.rows("SELECT beat_at FROM games_heartbeat WHERE role = 'celery'")
        return any(beat_at.timestamp() > moment for (beat_at,) in beats)

    def _probe(self, game):
        # The game has long begun, so `start` changes nothing if it runs after all.
        path = f"/api/v1{game.path}"
        requests = [("GET", "/readyz"), ("GET", path), ("POST", f"{path}/start")]
        with ThreadPoolExecutor() as pool:
            return list(pool.map(lambda request: self._request(*request, game.host_token), requests))

    def _request(self, method, path, token=None):
        headers, sent_at = {"Authorization": f"Bearer {token}"} if token else {}, time.monotonic()
        try:
            url = self.stack.url() + path
            answer = httpx.request(method, url, headers=headers, timeout=6, trust_env=False, verify=False)
        except httpx.TransportError:
            return Probe(path, None, None, time.monotonic() - sent_at)
        return Probe(path, answer.status_code, answer.headers.get("retry-after"), time.monotonic() - sent_at)
