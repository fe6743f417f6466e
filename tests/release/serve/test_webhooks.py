"""Real processes, and receivers that check each signature with the standard's own library."""

import os
import subprocess
import sys

import pytest

from notifications.models import new_secret
from tests.support.api import Api, over_http
from tests.support.feed import Reader, Receiver, add_webhook_on, answering, let_read_the_feed_on
from tests.support.operating import UNHURRIED, play_out
from tests.support.playing import logged
from tests.support.releases import released
from tests.support.stack import PROJECT, wait_until
from tests.support.streams import LongPoll
from tests.support.tables import Party


@pytest.fixture(autouse=True)
def _receivers_are_on_loopback(stack):
    stack.env["VATRA_PRIVATE_WEBHOOKS"] = "on"


def start_a_game(api):
    return Party.gather([api.guest() for _ in range(3)], **UNHURRIED).start()


@pytest.mark.needs("postgres", "redis-server")
@pytest.mark.ci
def test_every_entry_is_delivered_and_verified_through_a_kill_of_the_worker(stack):
    stack.postgres()
    stack.redis()
    api = Api(over_http(stack.web()))
    stack.celery("worker")
    stack.celery("beat")
    reader = Reader(api.register("reader"))
    let_read_the_feed_on(stack, "reader")

    def stands_in():
        changes = [line["event"] for line in logged(stack, "web") if line["event"].startswith("celery_")]
        return changes[-1:] != ["celery_alive"]

    def all_are_delivered():
        counts = "SELECT count(*) FROM notifications_delivery WHERE status = 'delivered' UNION ALL SELECT count(*)"
        delivered, entries = stack.sql(f"{counts} FROM notifications_entry")
        return delivered == entries

    with Receiver() as receiver:
        receiver.answer = receiver.hang
        add_webhook_on(stack, receiver.url, receiver.secret)
        wait_until(lambda: not stands_in(), "Celery to take over")
        parties = [start_a_game(api) for _ in range(3)]
        wait_until(lambda: receiver.requests, "the first attempt")
        stack.stop("worker")
        receiver.answer = answering(204)
        receiver.released.set()
        # The killed attempt's claim is made to run out now, and not in half a minute.
        stack.sql("UPDATE notifications_delivery SET due_at = now() WHERE due_at IS NOT NULL")

        play_out(parties[0])
        wait_until(all_are_delivered, "the web process to send them")
        stack.celery("worker")
        wait_until(lambda: not stands_in(), "Celery to take over again")
        play_out(parties[1])
        wait_until(all_are_delivered, "the new worker to send them")

        entries, received = reader.news(), receiver.verified()
    assert {each["id"]: each for each in received} == {each["id"]: each for each in entries}
    assert [each["type"] for each in entries].count("game.finished") == 2
    assert received.count(entries[0]) >= 2
    assert not [name for name in ("web", "worker") if "chore_failed" in stack.log(name)]


def test_a_waiting_poll_is_answered_and_a_copy_with_webhooks_off_sends_them_only_once_they_are_on(stack):
    stack.env["VATRA_WEBHOOKS"] = "off"
    api = Api(over_http(stack.web()))
    token = api.register("reader").token
    let_read_the_feed_on(stack, "reader")

    with Receiver() as receiver:
        add_webhook_on(stack, receiver.url, receiver.secret)
        with LongPoll(stack.url(), "/feed?wait=30", token) as poll:
            start_a_game(api)
            page = poll.answer().ok
        with LongPoll(stack.url(), f"/feed?after={page['cursor']}&wait=1.5", token) as poll:
            assert poll.answer().ok == page | {"results": []}
        listed = "from notifications.models import Delivery; Delivery.objects.get(status='waiting')"
        wait_until(lambda: stack.manage("shell", "--command", listed).returncode == 0, "the held entry to be listed")
        stack.stop("web")
        assert receiver.requests == []

        del stack.env["VATRA_WEBHOOKS"]
        stack.web()

        assert wait_until(receiver.verified, "the delivery") == page["results"]


@pytest.mark.parametrize("version", [None, pytest.param("1.1.0", marks=pytest.mark.needs("git"))])
def test_the_example_relay_opens_a_table_and_announces_its_result(stack, tmp_path, version):
    checkout = released(version, tmp_path, "examples") if version else PROJECT
    url, port, secret = stack.web(), stack.port("relay"), new_secret()
    api = Api(over_http(url))
    bot = api.register("relay")
    add_webhook_on(stack, f"http://127.0.0.1:{port}/", secret)
    token = bot.post("/me/tokens", {"name": "Relay", "scope": "play"}).ok["token"]
    environment = os.environ | {"VATRA_TOKEN": token, "WEBHOOK_SECRET": secret, "no_proxy": "*"}
    command = [sys.executable, checkout / "examples/relay.py", url, "--port", str(port), "--name", "Friday"]

    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as relay:
        try:
            invitation = relay.stdout.readline()
            assert invitation.startswith(f"Friday is open: {url}/join/")
            people = [api.guest(name) for name in ("Ana", "Ben", "Cleo")]
            for person in people:
                game = person.post("/games/join", {"code": invitation.strip().rpartition("/")[2]}).ok
                person.post(f"/games/{game['id']}/agree", {"revision": game["terms"]["revision"]}).ok
            if people[0].get(f"/games/{game['id']}").ok["phase"] == "lobby":
                bot.post(f"/games/{game['id']}/start").ok
            view = play_out(Party(people, game["id"]))
            said = relay.communicate(timeout=30)[0].splitlines()
        finally:
            relay.kill()

    winner, loser = (view["seats"][view["punishment"][role]]["label"] for role in ("winner", "loser"))
    assert said[0] == f"Friday: {winner} won, and {loser} lost."
    assert len(said) == 1 + sum(map(bool, view["punishment"]["tally"].values()))
