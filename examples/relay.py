#!/usr/bin/env python3
"""A chat bot in miniature: opens a table without playing at it, hears the result by webhook, and announces it.

Add a webhook for http://127.0.0.1:9000 in the admin, of a server that has VATRA_PRIVATE_WEBHOOKS=on. Then set
VATRA_TOKEN to a token of the bot's account and WEBHOOK_SECRET to the webhook's secret, and run this.
"""

import argparse
import os
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

import httpx
from standardwebhooks import Webhook, WebhookVerificationError

Json = dict[str, Any]


def say(line: str) -> None:
    """A real relay posts to its chat here, with mentions and markup turned off: players choose their own names."""
    print(line, flush=True)


def open_table(server: str, token: str, name: str) -> Json:
    headers = {"Authorization": f"Bearer {token}"}
    try:
        answer = httpx.post(f"{server}/api/v1/games", json={"seat": False, "name": name}, headers=headers)
    except httpx.TransportError as error:
        sys.exit(f"Cannot reach {server} ({error}). Is `make run` running?")
    if answer.is_error:
        sys.exit(answer.json()["detail"])
    return dict(answer.json())


def hear(listener: HTTPServer, heard: list[Json], game_id: str) -> Json:
    """The entry that ends this game. The webhook tells of all the others too."""
    while True:
        listener.handle_request()
        while heard:
            entry = heard.pop()
            if entry["type"] in ("game.finished", "game.aborted") and entry["data"]["game"] == game_id:
                return entry


def listen(port: int, secret: str, heard: list[Json]) -> HTTPServer:
    class Receiver(BaseHTTPRequestHandler):
        timeout = 10

        def do_POST(self) -> None:
            try:
                body = self.rfile.read(int(self.headers["Content-Length"] or 0))
                heard.append(Webhook(secret).verify(body, dict(self.headers)))
                self.send_response(204)
            except (WebhookVerificationError, ValueError):
                self.send_response(401)
            self.end_headers()

    return HTTPServer(("127.0.0.1", port), Receiver)


def announce(entry: Json) -> None:
    game = entry["data"]
    if entry["type"] == "game.aborted":
        say(f"{game['name']} was called off ({game['reason']}).")
        return
    punishment = game["punishment"]
    say(f"{game['name']}: {punishment['winner']['label']} won, and {punishment['loser']['label']} lost.")
    for item in punishment["items"]:
        if item["count"]:
            say(f"  {item['count']} x {item['text']}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", nargs="?", default="http://127.0.0.1:8000", help="its address (default: %(default)s)")
    parser.add_argument("--name", default="Friday night", help="the table's")
    parser.add_argument("--port", type=int, default=9000, help="to hear the webhook on (default: %(default)s)")
    chosen, entries = parser.parse_args(), list[Json]()
    if not {"VATRA_TOKEN", "WEBHOOK_SECRET"} <= os.environ.keys():
        parser.error("set VATRA_TOKEN and WEBHOOK_SECRET")
    with listen(chosen.port, os.environ["WEBHOOK_SECRET"], entries) as receiver:
        table = open_table(chosen.server.rstrip("/"), os.environ["VATRA_TOKEN"], chosen.name)
        say(f"{table['name']} is open: {table['join_url']}")
        announce(hear(receiver, entries, table["id"]))
