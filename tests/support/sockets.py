"""Clients of the WebSocket. What they receive is checked against the OpenAPI document."""

import json
import re
from itertools import count
from urllib.parse import parse_qsl, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from games.api.socket import messages, requests
from games.api.socket.requests import Admitted
from games.selectors.access import Viewer
from tests.support import contract
from tests.support.api import Answer, in_process
from vatra_service.api import locale_middleware

ROUTES_OF_MOVES = {route.path: name for name, route in requests.MOVES.items()}


class Socket:
    """On a real server. `updates` are all so far, and `notices` what was neither one of those nor an awaited reply."""

    def __init__(self, url, **options):
        address = f"{url.replace('http', 'ws', 1)}/api/v1/socket"
        self.connection = connect(address, proxy=None, **options).__enter__()
        self.updates, self.notices, self._ids = [], [], count(1)

    @classmethod
    def of(cls, url, person, *games, **options):
        socket = cls(url, **options)
        assert socket.ask("hello", token=person.token)["status"] == 200
        for game in games:
            assert socket.ask("follow", game=game)["status"] == 200
        return socket

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.connection.close()

    def send(self, op, **fields):
        request = {"id": next(self._ids), "op": op} | fields
        self.connection.send(json.dumps(request))
        return request["id"]

    def ask(self, op, **fields):
        return self.reply(self.send(op, **fields))

    def move(self, party, move, body=None, **fields):
        return self.ask("move", game=party.id, move=move, body=body, **fields)

    def reply(self, request_id):
        while not (replies := [each for each in self.notices if "status" in each and each["id"] == request_id]):
            self.listen()
        self.notices.remove(replies[0])
        return replies[0]

    def listen(self):
        message = json.loads(self.connection.recv(timeout=30))
        contract.check_shape("SocketMessage", message)
        self.updates.append(message["update"]) if "update" in message else self.notices.append(message)
        return message

    def until(self, holds):
        """The first view, of those so far and those to come, of which this holds."""
        while not (found := [update["game"] for update in self.updates if holds(update["game"])]):
            self.listen()
        return found[0]

    def events(self, party):
        return [event for update in self.updates if update["game"]["id"] == party.id for event in update["events"]]

    def closing(self):
        """The code and the reason, once the server has closed it."""
        try:
            while True:
                self.listen()
        except ConnectionClosed as closed:
            return closed.rcvd and (closed.rcvd.code, closed.rcvd.reason)


def through_the_socket(method, path, headers, content):
    """In this process: makes a move, or follows, as the socket does, and dresses its reply as the route's answer."""
    link, token = urlsplit(path), headers.get("Authorization", "").removeprefix("Bearer ") or None
    game_id, route = re.fullmatch(r"/api/v1/(?:games/)?([^/]*)/?(.*)", link.path).groups()
    if route in ROUTES_OF_MOVES:
        fields = {"op": "move", "game": game_id, "move": ROUTES_OF_MOVES[route], "body": json.loads(content or "{}")}
        request = messages.read(json.dumps({"id": 1, "key": headers.get("Idempotency-Key")} | fields), "en")
        reply = _handle(token, lambda visit: requests.move(request, visit))
    elif route == "stream":
        fields = {"op": "follow", "game": "mine" if game_id == "me" else game_id}
        fields |= {} if game_id == "me" else dict(parse_qsl(link.query))
        fields |= {"after": int(fields["after"])} if "after" in fields else {}
        request = messages.read(json.dumps({"id": 1} | fields), "en")
        reply = _handle(token, lambda visit: requests.follow(request, False, visit))
    else:
        return in_process(method, path, headers, content)
    locale_middleware.set_language_headers(reply, "en")
    if isinstance(reply, Admitted):
        frames = b"".join(b"data: %b\n\n" % update.json for update in reply.subscription.first)
        return Answer(200, {**reply.headers, "Content-Type": "text/event-stream"}, frames or b":\n\n")
    if reply.status_code >= 400:
        return Answer(reply.status_code, reply.headers, reply.content)
    return (
        Answer(204, reply.headers, b"")
        if route == "leave"
        else in_process("GET", f"/api/v1/games/{game_id}", headers, b"")
    )


def _handle(token, work):
    return requests.handler("other", Viewer(None, "http://localhost"), token, work)({"REMOTE_ADDR": "127.0.0.1"}, None)
