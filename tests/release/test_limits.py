"""The limits that only real processes and real sockets can show."""

import re
import socket
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from itertools import cycle, product
from pathlib import Path

import httpx
import pytest
from redis import Redis

from games.live.stream_slots import MOST_FOR_A_PLAYER
from players import rates
from tests.support.api import PASSWORD, Api, over_http
from tests.support.members import cards_for, scan
from tests.support.stack import Stack, wait_until
from tests.support.streams import LongPoll, Stream
from tests.support.tables import Party
from tests.support.tournaments import Night

pytestmark = pytest.mark.needs("postgres", "redis-server")

WEBS = ("east", "west")
WRONG_PASSWORD = {"username": "ana", "password": "not the password"}


@pytest.fixture(scope="module")
def processes():
    with Stack(DJANGO_SETTINGS_MODULE="tests.settings") as stack:  # for quick password hashes
        stack.postgres()
        stack.redis()
        for web in WEBS:
            stack.web(web)
        yield stack


@pytest.fixture
def cluster(processes):
    with Redis.from_url(processes.env["REDIS_URL"]) as redis:
        redis.flushall()
    for web in WEBS:  # a process remembers an earlier test's wrong codes until it asks Redis about the next one
        Api(over_http(processes.url(web))).get("/invitations/ZZZZZZZZ")
    with Redis.from_url(processes.env["REDIS_URL"]) as redis:
        redis.flushall()
    return processes


@pytest.fixture
def strangers(cluster):
    """Callers of each web process in turn."""
    return cycle([Api(over_http(cluster.url(web))) for web in WEBS])


@pytest.mark.parametrize(
    ("rate", "request_", "status"),
    [
        (rates.NEW_PLAYERS, ("POST", "/guests", {"display_name": "Guest"}), 201),
        (rates.WRONG_PASSWORDS, ("POST", "/tokens", WRONG_PASSWORD), 401),
        (rates.WRONG_CODES_BY_ADDRESS, ("GET", "/invitations/ZZZZZZZZ"), 404),
    ],
)
@pytest.mark.ci
def test_a_rate_holds_across_processes_whatever_x_forwarded_for_says(strangers, rate, request_, status):
    answers = [
        next(strangers).request(*request_, headers={"X-Forwarded-For": f"192.0.2.{number}"})
        for number in range(rate.most + 2)
    ]

    assert [answer.status for answer in answers] == [status] * rate.most + [429, 429]
    assert 0 < int(answers[-1].headers["Retry-After"]) <= rate.seconds


def test_the_admins_login_is_counted_across_processes(cluster):
    def log_in(web):
        with httpx.Client(base_url=cluster.url(web), trust_env=False, verify=False) as browser:
            token = browser.get("/admin/login/").cookies["csrftoken"]
            return browser.post("/admin/login/", data=WRONG_PASSWORD | {"csrfmiddlewaretoken": token}).status_code

    most = rates.WRONG_PASSWORDS.most
    assert [log_in(WEBS[number % 2]) for number in range(most + 1)] == [200] * most + [429]


def test_behind_a_proxy_only_the_address_that_it_appended_counts():
    with Stack(VATRA_PROXIES="1", DJANGO_SETTINGS_MODULE="tests.settings") as stack:
        api, most = Api(over_http(stack.web())), rates.WRONG_PASSWORDS.most

        def guess(forwarded_for):
            return api.post("/tokens", WRONG_PASSWORD, headers={"X-Forwarded-For": forwarded_for}).status

        assert [guess(f"192.0.2.{number}, 198.51.100.1") for number in range(most + 1)] == [401] * most + [429]
        assert guess("198.51.100.1, 198.51.100.2") == 401


def test_thirty_people_behind_one_address_all_join_follow_and_play(cluster, strangers):
    people = [next(strangers).guest() for _ in range(30)]
    for person in people:
        assert person.post("/games/join", {"code": "ZZZZZZZZ"}).refusal == "not_found"  # everyone mistypes once
    parties = [Party.gather(people[first : first + 3], reaction_seconds=30) for first in range(0, 30, 3)]

    with ExitStack() as following:
        streams = {
            party: [
                following.enter_context(Stream(cluster.url("east"), f"{party.path}/stream", person.token))
                for person in party.people
            ]
            for party in parties
        }
        for party in parties:
            last = party.start().play_until("finished")["seq"]
            assert [stream.through(last)[-1]["seq"] for stream in streams[party]] == [last] * 3


def test_a_hall_behind_one_address_scans_its_cards_and_follows_a_tournament(cluster, strangers):
    night = Night(next(strangers).register("organiser"))
    cards = cards_for([f"Member {''.join(letters)}" for letters in product("abcdefgh", repeat=3)], cluster)

    assert len({scan(next(strangers), code).player["id"] for code in cards.values()}) == 512
    next(strangers).post("/tokens", {"username": "organiser", "password": PASSWORD}).ok

    with ExitStack() as following:
        for web in WEBS * 250:
            phone = following.enter_context(closing(HTTPConnection("127.0.0.1", cluster.port(web), timeout=20)))
            phone.request("GET", f"/api/v1{night.path}/stream?code={night.code}")
            assert following.enter_context(phone.getresponse()).status == 200


@pytest.mark.ci
def test_open_streams_are_counted_across_processes_and_freed_on_disconnect(cluster, strangers):
    ana = next(strangers).guest()
    path = f"/games/{ana.post('/games').ok['id']}/stream"

    def another(web):
        with closing(HTTPConnection("127.0.0.1", cluster.port(web), timeout=20)) as connection:
            connection.request("GET", f"/api/v1{path}", headers={"Authorization": f"Bearer {ana.token}"})
            return connection.getresponse().status

    with ExitStack() as following:
        for number in range(MOST_FOR_A_PLAYER - 1):
            following.enter_context(Stream(cluster.url(WEBS[number % 2]), path, ana.token))
        with Stream(cluster.url("west"), path, ana.token):
            assert [another(web) for web in WEBS] == [429, 429]
        wait_until(lambda: another("east") == 200, "the place to be freed", seconds=5)


def test_a_poll_that_is_answered_frees_its_place(cluster, strangers):
    ana = next(strangers).guest()
    game = ana.post("/games").ok
    path = f"/games/{game['id']}/events?after={game['seq']}&wait=0.05"

    for _ in range(2 * MOST_FOR_A_PLAYER):
        with LongPoll(cluster.url("east"), path, ana.token) as poll:
            assert poll.answer().ok["events"] == []


def test_without_redis_each_process_keeps_the_rate_by_itself(cluster):
    cluster.stop("redis")
    try:
        for web in WEBS:
            api, most = Api(over_http(cluster.url(web))), rates.WRONG_PASSWORDS.most
            guess = WRONG_PASSWORD | {"username": "ben"}  # the processes remember other tests' guesses for ana
            assert [api.post("/tokens", guess).status for _ in range(most + 1)] == [401] * most + [429]
    finally:
        cluster.redis()


def test_followers_that_stop_reading_are_dropped_and_cost_no_growing_memory(stack):
    followers, updates = 50, 600
    url = stack.web()
    server = Path(f"/proc/{stack.processes['web'].pid}")
    host = Api(over_http(url)).guest()
    party = Party.gather([host], bots=["easy"] * 12, setup={"visibility": "public"})

    def change_the_game(times):
        for number in range(times):
            answer = host.patch(party.path, {"options": {"turn_seconds": 40 + number % 2}})
            assert answer.ok
        return times * len(answer.content)

    def sockets():
        return sum(descriptor.is_socket() for descriptor in (server / "fd").iterdir())

    def peak_memory():
        return int(re.search(r"VmHWM:\s+(\d+)", (server / "status").read_text())[1]) * 1024

    change_the_game(50)
    sockets_before, memory_before = sockets(), peak_memory()
    with ExitStack() as following:
        for _ in range(followers):
            stalled = following.enter_context(socket.socket())
            stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            stalled.settimeout(20)
            stalled.connect(("127.0.0.1", stack.port("web")))
            stalled.sendall(f"GET /api/v1{party.path}/stream HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            assert stalled.recv(12) == b"HTTP/1.1 200"

        unread = followers * change_the_game(updates)

        wait_until(lambda: sockets() <= sockets_before, "the followers to be dropped")
        assert peak_memory() - memory_before < followers * 256 * 1024 < unread / 4
        with suppress(ConnectionResetError):
            stalled.makefile("rb").read()  # times out unless the stream has ended


def test_a_request_that_is_never_finished_is_dropped_and_an_idle_connection_is_kept(stack):
    stack.web()
    whole = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
    no_body = b"POST /api/v1/guests HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n"
    with ExitStack() as opened:

        def sending(start):
            connection = opened.enter_context(socket.create_connection(("127.0.0.1", stack.port("web")), timeout=20))
            connection.sendall(start)
            return connection

        idle = sending(whole)
        for stalled in [sending(start) for start in (b"", whole[:20], no_body, whole + no_body)]:
            with suppress(ConnectionResetError):
                stalled.makefile("rb").read()  # times out unless it is dropped

        idle.sendall(whole.replace(b"Host", b"Connection: close\r\nHost"))
        assert idle.makefile("rb").read().count(b"HTTP/1.1 200") == 2
