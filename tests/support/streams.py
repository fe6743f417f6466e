"""Followers of a real server. What they receive is checked against the OpenAPI document."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

from tests.support import contract, sentences
from tests.support.api import Answer


class _Waiting:
    """A GET that has been sent, and takes no thread until it is read."""

    def __init__(self, url, path, token=None, headers=None):
        self._path = f"/api/v1{path}"
        self._connection = HTTPConnection(urlsplit(url).netloc, timeout=20)
        credentials = {"Authorization": f"Bearer {token}"} if token else {}
        self._connection.request("GET", self._path, headers=credentials | (headers or {}))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._connection.close()


class LongPoll(_Waiting):
    def answer(self):
        response = self._connection.getresponse()
        answer = Answer(response.status, response.headers, response.read())
        contract.check("GET", self._path, *answer)
        sentences.check(*answer)
        return answer


class Stream(_Waiting):
    """Server-Sent Events. `first` opens it, `updates` and `events` are all so far, and `last_id` is where to resume."""

    def __init__(self, url, path, token=None, headers=None):
        super().__init__(url, path, token, {"Accept": "text/event-stream"} | (headers or {}))
        self._response = self._connection.getresponse()
        assert self._response.status == 200, self._response.read()
        self.headers, self.updates, self.events, self.last_id = self._response.headers, [], [], None
        self.first = self.update()

    def update(self):
        """The next update, or None once the server has ended the stream."""
        fields = {}
        while line := self._response.readline():
            if line == b"\n" and fields:
                return self._take(fields)
            name, _, value = line.rstrip(b"\n").partition(b": ")
            if name:
                fields[name] = value
        assert not fields, "the stream ended inside an update"
        return None

    def through(self, seq):
        """All the events so far, once the one with this `seq` is among them."""
        while self.last_id < seq:
            assert self.update(), f"the stream ended at {self.last_id}"
        return self.events

    def _take(self, fields):
        assert fields.keys() == {b"id", b"data"}
        contract.check("GET", self._path, 200, self.headers, b"data: " + fields[b"data"])
        update = json.loads(fields[b"data"])
        self.updates.append(update)
        self.events += update["events"]
        self.last_id = int(fields[b"id"])
        assert self.last_id == (update["events"] or [update["game"]])[-1]["seq"]
        return update
