"""One `serve` on SQLite."""

import json
import re
import signal
import socket
import sys
import time
from contextlib import closing
from datetime import datetime
from http.client import HTTPConnection, HTTPResponse

import httpx
import pytest

from tests.support.api import Api, over_http
from tests.support.sandbox import staged, wait_for
from tests.support.stack import Stack
from vatra_service.api.parsing import MAX_BODY_BYTES
from vatra_service.server.front import MAX_FORM_BYTES


@pytest.fixture(scope="module")
def server():
    with Stack() as stack:
        stack.web(sandbox=True)
        yield stack
        assert "Traceback" not in stack.log("web")


@pytest.fixture
def browser(server):
    with httpx.Client(base_url=server.url(), trust_env=False, verify=False, timeout=30) as client:
        yield client


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says when bytes arrived")
def test_a_slam_is_timed_by_when_it_reached_the_machine_however_late_it_is_read(server):
    party = staged(Api(over_http(server.url())), "reacting")
    fire = party.view()["hand"]["fire"]
    held_up, other = 0, 2
    connection = HTTPConnection("127.0.0.1", server.port("web"), timeout=30)
    headers = {"Authorization": f"Bearer {party.people[held_up].token}"}

    server.send_signal("web", signal.SIGSTOP)
    try:
        before = time.time()
        connection.request("POST", f"/api/v1{party.path}/slam", json.dumps({"fire_id": fire["id"]}), headers)
        time.sleep(1)  # the stall
        thawed = time.time()
    finally:
        server.send_signal("web", signal.SIGCONT)
    with closing(connection):
        assert connection.getresponse().status == 200

    reactions = party.do(other, "slam", {"fire_id": fire["id"]}).ok["results"][0]["reactions"]
    [elapsed_ms] = (each["elapsed_ms"] for each in reactions if each["seat"] == held_up)
    assert before - 0.005 < datetime.fromisoformat(fire["at"]).timestamp() + elapsed_ms / 1000 < thawed - 0.5


def test_a_racer_who_gave_up_on_their_slam_in_a_stall_does_not_lose_by_repeating_it(server):
    party = staged(Api(over_http(server.url())), "reacting")
    fire = party.view()["hand"]["fire"]
    impatient, other = 0, 2
    headers = {"Authorization": f"Bearer {party.people[impatient].token}"}

    server.send_signal("web", signal.SIGSTOP)
    try:
        with closing(HTTPConnection("127.0.0.1", server.port("web"))) as connection:
            connection.request("POST", f"/api/v1{party.path}/slam", json.dumps({"fire_id": fire["id"]}), headers)
        time.sleep(1.5)  # the stall
    finally:
        server.send_signal("web", signal.SIGCONT)
    party.do(other, "slam", {"fire_id": fire["id"]}).ok
    party.do(impatient, "slam", {"fire_id": fire["id"]})  # refused if the first one was stored after all
    judged = wait_for(party, lambda view: view["phase"] != "reacting")

    assert [result["loser"] for result in judged["results"]] in ([], [other])


@pytest.mark.parametrize("path", ["/healthz", "/readyz"])
def test_the_health_checks_answer(browser, path):
    answer = browser.get(path)

    assert (answer.status_code, answer.json()) == (200, {"status": "ok"})


@pytest.mark.parametrize("path", ["/admin/login/", "/api/docs"])
def test_a_page_and_its_static_files_are_served_with_debug_off(browser, path):
    files = re.findall(r'(?:href|src)="(/static/[^"]+)"', browser.get(path).raise_for_status().text)

    assert files
    assert all(browser.get(file).raise_for_status().content for file in files)
    assert "DEBUG" not in browser.get("/no-such-page").text


@pytest.mark.parametrize(
    "beginning",
    [
        b"Content-Length: 1000000000\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\nffffff\r\n" + b" " * (MAX_BODY_BYTES + 1),
    ],
    ids=["declared", "chunked"],
)
def test_an_oversized_body_is_refused_before_it_has_all_been_sent(server, beginning):
    with socket.create_connection(("127.0.0.1", server.port("web")), timeout=10) as connection:
        connection.sendall(b"POST /api/v1/guests HTTP/1.1\r\nHost: localhost\r\n" + beginning)
        with HTTPResponse(connection) as answer:
            answer.begin()

            assert (answer.status, json.load(answer)["code"]) == (413, "too_large")
            assert answer.headers["Connection"] == "close"
        assert connection.recv(1) == b""


def test_a_length_may_start_with_any_number_of_zeros(server):
    with closing(HTTPConnection("127.0.0.1", server.port("web"), timeout=30)) as connection:
        body = '{"display_name": "Ana"}'
        connection.request("POST", "/api/v1/guests", body, {"Content-Length": f"{len(body):05000}"})

        assert connection.getresponse().status == 201


@pytest.mark.parametrize(("size", "status"), [(MAX_BODY_BYTES, 201), (MAX_BODY_BYTES + 1, 413)])
def test_a_chunked_body_has_the_same_limit(server, size, status):
    body = b'{"display_name": "Ana"}'.ljust(size)
    with closing(HTTPConnection("127.0.0.1", server.port("web"), timeout=20)) as connection:
        connection.request("POST", "/api/v1/guests", iter([body[:9000], body[9000:]]))

        assert connection.getresponse().status == status


def test_an_admin_form_has_a_limit_of_its_own(server):
    with httpx.Client(base_url=server.url(), trust_env=False, verify=False) as browser:
        form = f"csrfmiddlewaretoken={browser.get('/admin/login/').cookies['csrftoken']}&padding="
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        assert browser.post("/admin/login/", content=form.ljust(MAX_FORM_BYTES, "x"), headers=headers).is_success

    with closing(HTTPConnection("127.0.0.1", server.port("web"), timeout=20)) as connection:
        connection.request("POST", "/admin/login/", headers=headers | {"Content-Length": MAX_FORM_BYTES + 1})
        refused = connection.getresponse()
        assert (refused.status, refused.headers["Connection"]) == (403, "close")
