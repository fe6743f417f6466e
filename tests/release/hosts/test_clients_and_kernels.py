"""HTTP clients and kernels that differ from the developer's."""

import json
import resource
import socket
from contextlib import ExitStack
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.support.api import Api, over_http
from tests.support.operating import UNHURRIED, play_out, run
from tests.support.playing import guests, logged
from tests.support.stack import Stack, is_ready, wait_until
from tests.support.tables import Party

BODY = '{"options": {"losses_to_end": 3}}'
OFFER = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
WITHOUT_TCP_INFO = {
    "refused": "socket.TCP_INFO = 9999",
    "short": "socket.TCP_INFO = socket.TCP_NODELAY",
    "unknown": "del socket.TCP_INFO",
}


@pytest.fixture(scope="module")
def server():
    with Stack() as stack:
        stack.web()
        yield stack


@pytest.fixture
def person(server):
    return Api(over_http(server.url())).guest()


def tables_of(person):
    return [game["options"]["losses_to_end"] for game in person.everything("/games?mine=true")]


def head(person, headers):
    return f"POST /api/v1/games HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {person.token}\r\n{headers}\r\n"


def serve(stack, *before, **options):
    command = [stack.python, *before, "manage.py", "serve", "--port", stack.port("web")]
    stack.start("web", command, lambda: is_ready(stack.url()), **options)
    return stack.url()


@pytest.mark.needs("java")
def test_javas_default_client_is_heard(server, person):
    run("java", Path(__file__).with_name("OpenTable.java"), f"{server.url()}/api/v1/games", person.token, BODY)
    assert tables_of(person) == [3, 3]


@pytest.mark.needs("curl")
@pytest.mark.parametrize("header", ["X-Plain: 1", "Transfer-Encoding: chunked", "Expect: 100-continue"])
def test_curl_is_heard_when_it_offers_http2(server, person, header):
    headers = ["-H", f"Authorization: Bearer {person.token}", "-H", header]
    run("curl", "--http2", "--noproxy", "*", "--fail", *headers, "-d", BODY, f"{server.url()}/api/v1/games")
    assert tables_of(person) == [3]


def test_offers_of_an_upgrade_that_come_in_one_packet_are_all_answered(server, person):
    with socket.create_connection(("127.0.0.1", server.port("web"))) as client:
        client.sendall((head(person, f"{OFFER}Content-Length: {len(BODY)}\r\n") + BODY).encode() * 3)
        wait_until(lambda: tables_of(person) == [3, 3, 3])


@pytest.mark.parametrize("offer", ["", OFFER], ids=["plain", "with an offer"])
@pytest.mark.parametrize("sent", ["", "{}"])
def test_a_body_shorter_than_its_length_is_never_acted_on(server, person, offer, sent):
    with socket.create_connection(("127.0.0.1", server.port("web")), timeout=10) as client:
        client.sendall((head(person, f"{offer}Content-Length: 50\r\n") + sent).encode())
        client.shutdown(socket.SHUT_WR)
        assert client.recv(100) == b""
    assert tables_of(person) == []


def test_a_request_for_a_tunnel_is_refused(server):
    with socket.create_connection(("127.0.0.1", server.port("web")), timeout=10) as client:
        client.sendall(b"CONNECT localhost:1 HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert client.recv(100).startswith(b"HTTP/1.1 400")


@pytest.mark.parametrize(("hard_limit", "all_are_taken"), [(256, False), (1024, True)])
def test_streams_are_refused_before_the_open_files_run_out(stack, hard_limit, all_are_taken):
    stack.env["VATRA_THROTTLE"] = "off"  # or the limit on one address's streams would refuse them first
    url = serve(stack, preexec_fn=partial(resource.setrlimit, resource.RLIMIT_NOFILE, (256, hard_limit)))
    party = Party.gather(guests(url, url, url), setup={"visibility": "public"}, **UNHURRIED).start()

    with ExitStack() as open_ones:

        def follow():
            client = HTTPConnection("127.0.0.1", stack.port("web"), timeout=10)
            open_ones.callback(client.close)
            client.request("GET", f"/api/v1{party.path}/stream")
            answer = client.getresponse()
            open_ones.callback(answer.close)
            return answer.status == 200 or json.loads(answer.read())["detail"]

        outcomes = [follow() for _ in range(300)]
        assert is_ready(url)
        play_out(party)

    refusals = [each for each in outcomes if each is not True]
    assert (not refusals, outcomes[:100]) == (all_are_taken, [True] * 100)
    assert all("no room for another stream" in each for each in refusals)
    assert any(line["event"] == "too_many_open_files" for line in logged(stack, "web")) != all_are_taken


@pytest.mark.parametrize("lack", WITHOUT_TCP_INFO.values(), ids=WITHOUT_TCP_INFO)
def test_a_race_is_run_on_a_kernel_without_tcp_info(stack, lack):
    imitation = f"import socket, sys, runpy; {lack}; del sys.argv[0]; runpy.run_path('manage.py', run_name='__main__')"
    url = serve(stack, "-c", imitation)
    assert play_out(Party.gather(guests(url, url, url), **UNHURRIED).start())["results"]
