"""What the front holds, turns away and tells of it."""

import asyncio
import json
import threading
from io import BytesIO

import pytest
from django.http import HttpResponse

from tests.support.api import in_process
from tests.support.routes import NO_SUCH_ID, every_route
from vatra_service.api.handoff import ARRIVED_AT, CALLER
from vatra_service.server import admission, health, routing
from vatra_service.server.admission import Admission
from vatra_service.server.availability import Availability
from vatra_service.server.lanes import Lane
from vatra_service.server.queues import Priority
from vatra_service.server.routing import Placement

GAME = f"/api/v1/games/{NO_SUCH_ID}"


@pytest.fixture
def availability(monkeypatch):
    fresh = Availability()
    for module in (admission, health):
        monkeypatch.setattr(module, "availability", fresh)
    return fresh


def request(**more):
    environ = {"REQUEST_METHOD": "POST", "PATH_INFO": f"{GAME}/slam", "REMOTE_ADDR": "127.0.0.1", ARRIVED_AT: 1000}
    return environ | {"wsgi.input": BytesIO(b"{}")} | more


def placed(priority, most_waiting=9, **limits):
    return Placement(Lane("test", 1, **{"start_within": 30, "finish_within": 60} | limits), priority, most_waiting, "g")


@pytest.mark.parametrize(
    ("method", "path", "lane", "priority"),
    [
        ("POST", f"{GAME}/slam/", "moves", Priority.RACE),
        ("POST", f"{GAME}/punishment/reveal", "moves", Priority.MOVES),
        ("DELETE", f"{GAME}/bots/1", "moves", Priority.MOVES),
        ("GET", "/readyz", "moves", Priority.REST),
        ("POST", "/api/v1/games", "moves", Priority.MOVES),
        ("POST", f"{GAME}/rematch", "tables", Priority.REST),
        ("GET", "/api/v1/games", "reads", Priority.REST),
        ("GET", f"{GAME}/hands", "slow", Priority.REST),
        ("POST", "/api/v1/tokens", "slow", Priority.REST),
        ("GET", "/admin/", "slow", Priority.REST),
        ("GET", "/static/vatra/flame.svg", "pages", Priority.REST),
    ],
)
def test_a_view_names_its_lane(method, path, lane, priority):
    placement = routing.place(method, path)

    assert (placement.lane.name, placement.priority) == (lane, priority)


def test_every_move_at_a_table_names_its_game():
    routes = [(method, f"/api/v1{path}") for method, path in every_route() if path.startswith(f"/games/{NO_SUCH_ID}")]

    assert {routing.place(*route).subject for route in routes} == {NO_SUCH_ID}


def test_the_fronts_own_503_has_an_id_and_cors_headers_and_is_an_outage(db, availability, settings):
    settings.CORS_ORIGINS = settings.CORS_ALLOWED_ORIGINS = ["https://club.example"]
    sent = request(HTTP_ORIGIN="https://club.example", HTTP_X_REQUEST_ID="the-callers-own")
    assert in_process("GET", "/readyz", {}, b"").status == 200

    answer = asyncio.run(Admission(print).answer(sent, placed(Priority.MOVES, room=0)))

    assert (answer.status_code, answer["X-Request-ID"]) == (503, "the-callers-own")
    assert answer["Access-Control-Allow-Origin"] == "https://club.example"
    assert (answer["Content-Language"], answer["Vary"]) == ("en", "Accept-Language, origin")
    assert [refusal[:2] for refusal in availability.take_refusals()] == [("g", False)]
    assert in_process("GET", "/readyz", {}, b"").status == 503


@pytest.mark.parametrize(
    ("route", "headers", "outages"),
    [("stream", {"HTTP_AUTHORIZATION": "t"}, 1), ("stream", {}, 0), ("hands", {"HTTP_AUTHORIZATION": "t"}, 0)],
)
def test_of_failed_reads_only_a_players_following_is_an_outage(availability, route, headers, outages):
    placement = routing.place("GET", f"{GAME}/{route}")

    asyncio.run(Admission(lambda *_: HttpResponse(status=503)).answer(request(**headers), placement))

    assert (len(availability.take_refusals()), availability.takes_moves) == (outages, True)


def test_a_503_on_a_players_own_stream_is_an_outage_of_theirs(availability):
    statuses, placement = iter([200, 503]), routing.place("GET", "/api/v1/me/stream")

    def django(environ, placement):
        environ[CALLER] = "a player's id"
        return HttpResponse(status=next(statuses))

    async def twice(door):
        for _ in range(2):
            await door.answer(request(HTTP_AUTHORIZATION="t"), placement)

    asyncio.run(twice(Admission(django)))

    assert [refusal.subject for refusal in availability.take_refusals()] == ["a player's id"]


def test_a_process_whose_heartbeat_fails_is_not_ready(db, availability):
    availability.note_pulse(healthy=False)
    assert in_process("GET", "/readyz", {}, b"").status == 503

    availability.note_pulse(healthy=True)
    assert in_process("GET", "/readyz", {}, b"").status == 200


@pytest.mark.parametrize("status", [200, 401, 409, 429])
def test_no_4xx_is_an_outage(availability, status):
    asyncio.run(Admission(lambda *_: HttpResponse(status=status)).answer(request(), placed(Priority.RACE)))

    assert (availability.take_refusals(), availability.held(), availability.takes_moves) == ([], {}, True)


def test_a_slam_that_got_a_503_is_kept_and_tried_again_as_of_its_arrival(availability):
    attempts = []

    def django(environ, placement):
        attempts.append((environ[ARRIVED_AT], environ["wsgi.input"].read()))
        return HttpResponse(status=503 if len(attempts) == 1 else 200)

    async def slam_through_an_outage():
        answer = await Admission(django).answer(request(), placed(Priority.RACE))
        assert (answer.status_code, availability.held()) == (503, {"g": 1000})
        availability.note_pulse(healthy=True)
        while availability.held():
            await asyncio.sleep(0.001)

    asyncio.run(asyncio.wait_for(slam_through_an_outage(), 20))

    assert attempts == [(1000, b"{}")] * 2
    assert [refusal[:3] for refusal in availability.take_refusals()] == [("g", True, 999)]


def test_a_caller_with_too_much_waiting_gets_a_429_and_a_known_token_beside_it_does_not(availability):
    placement, started, may_end = placed(Priority.MOVES, most_waiting=2), threading.Event(), threading.Event()

    def django(environ, placement):
        if environ["HTTP_AUTHORIZATION"] == "good":
            environ[CALLER] = "ana"
        else:
            started.set()
            may_end.wait(20)
        return HttpResponse()

    async def crowd():
        door = Admission(django)

        def ask(token):
            return asyncio.create_task(door.answer(request(HTTP_AUTHORIZATION=token), placement))

        await ask("good")
        first = ask("made up")
        await asyncio.to_thread(started.wait)
        rest = [ask(token) for token in ("one", "two", "three", "good")]
        await asyncio.sleep(0)
        may_end.set()
        return await asyncio.gather(first, *rest)

    answers = asyncio.run(crowd())

    assert [answer.status_code for answer in answers] == [200, 200, 200, 429, 200]
    assert json.loads(answers[3].content)["params"] == {"most": 2}
    assert availability.take_refusals() == []
