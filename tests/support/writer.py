"""A writer that the test drives, one batch at a time. Tests that use it need `real_commits`."""

import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

from django.db import connections

from games.engine.writer import Writer


class Waiting(Writer):
    """Makes the requests, each on a thread, and runs one batch once all their commands wait."""

    is_running = True

    def __init__(self, *requests):
        super().__init__()
        self._queued, self.jobs, self._requests = threading.Semaphore(0), [], []
        threads = ThreadPoolExecutor(len(requests))
        with patch("games.engine.running.writer", self), patch("games.api.base.writer", self):
            for request in requests:
                self._requests.append(threads.submit(_on_its_own_connection, request))
                assert self._queued.acquire(timeout=20)
        threads.shutdown(wait=False)
        self.run_a_batch()

    def put(self, job):
        super().put(job)
        self.jobs.append(job)
        self._queued.release()

    @property
    def ended(self):
        """The places of the requests whose commands are done."""
        return {place for place, job in enumerate(self.jobs) if job.future.done()}

    def to_the_end(self):
        while len(self.ended) < len(self.jobs):
            self.run_a_batch()
        return [request.result(20) for request in self._requests]


def _on_its_own_connection(request):
    try:
        return request()
    finally:
        connections.close_all()
