"""What a web process holds, turns away and tells of it."""

import asyncio
import json
import threading
from concurrent.futures import Future
from io import BytesIO

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpResponse

from tests.support.api import in_process
from tests.support.routes import NO_SUCH_ID, every_route
from vatra_service.api.handoff import ARRIVED_AT, CALLER, Submitted, Work
from vatra_service.common.queues import Busy
from vatra_service.server import admission, health, routing
from vatra_service.server.availability import Availability
from vatra_service.server.bridge import Bridge
from vatra_service.server.routing import Route

GAME = f"/api/v1/games/{NO_SUCH_ID}"
MOVE, RACE = Route(Work.MOVE, "g"), Route(Work.RACE, "g")


@pytest.fixture
def availability(monkeypatch):
    fresh = Availability()
    for module in (admission, health):
        monkeypatch.setattr(module, "availability", fresh)
    monkeypatch.setattr(admission, "_players", {})
    return fresh


def request(**more):
    environ = {"REQUEST_METHOD": "POST", "PATH_INFO": f"{GAME}/slam", "REMOTE_ADDR": "127.0.0.1", ARRIVED_AT: 1000}
    return environ | {"wsgi.input": BytesIO(b"{}")} | more


def bridge_to(view):
    bridge = Bridge(WSGIHandler())
    bridge._call_django = lambda environ, work: view(environ)
    return bridge


def submitted(failure):
    """A view's answer, whose command the engine fails."""
    future = Future()
    future.set_exception(failure)
    response = Submitted(future, answer=None, refuse=lambda failure: HttpResponse(status=failure.args[0]))
    response["Content-Language"] = "en"
    return response


@pytest.mark.parametrize(
    ("method", "path", "work"),
    [
        ("POST", f"{GAME}/slam/", Work.RACE),
        ("POST", f"{GAME}/punishment/reveal", Work.MOVE),
        ("DELETE", f"{GAME}/bots/1", Work.MOVE),
        ("GET", "/readyz", Work.UPKEEP),
        ("POST", "/api/v1/games", Work.MOVE),
        ("POST", f"{GAME}/rematch", Work.LOCKING),
        ("GET", GAME, Work.READ),
        ("GET", "/api/v1/me/stream", Work.READ),
        ("GET", "/api/v1/games", Work.BROWSING),
        ("GET", f"{GAME}/hands", Work.SLOW),
        ("POST", "/api/v1/tokens", Work.SIGN_IN),
        ("GET", "/admin/", Work.SLOW),
        ("GET", "/static/vatra/flame.svg", Work.PAGE),
    ],
)
def test_a_view_names_its_kind_of_work(method, path, work):
    assert routing.route_of(method, path).work is work


def test_every_move_at_a_table_names_its_game():
    routes = [(method, f"/api/v1{path}") for method, path in every_route() if path.startswith(f"/games/{NO_SUCH_ID}")]

    unnamed = [path for method, path in routes if routing.route_of(method, path).subject != NO_SUCH_ID]
    assert unnamed == [f"{GAME}/emote"]  # it changes nothing, so no deadline must wait for it


def test_the_servers_own_503_has_an_id_and_cors_headers_and_is_an_outage(db, availability, settings):
    settings.CORS_ORIGINS = settings.CORS_ALLOWED_ORIGINS = ["https://club.example"]
    sent = request(HTTP_ORIGIN="https://club.example", HTTP_X_REQUEST_ID="the-callers-own")
    assert in_process("GET", "/readyz", {}, b"").status == 200

    answer = asyncio.run(bridge_to(lambda _: submitted(Busy())).answer(sent, MOVE))

    assert (answer.status_code, answer["X-Request-ID"]) == (503, "the-callers-own")
    assert answer["Access-Control-Allow-Origin"] == "https://club.example"
    assert (answer["Content-Language"], answer["Vary"]) == ("en", "Accept-Language, origin")
    assert [refusal[:2] for refusal in availability.take_failures()] == [("g", False)]
    assert in_process("GET", "/readyz", {}, b"").status == 503


@pytest.mark.parametrize(
    ("route", "headers", "outages"),
    [("stream", {"HTTP_AUTHORIZATION": "t"}, 1), ("stream", {}, 0), ("hands", {"HTTP_AUTHORIZATION": "t"}, 0)],
)
def test_of_failed_reads_only_a_players_following_is_an_outage(availability, route, headers, outages):
    route = routing.route_of("GET", f"{GAME}/{route}")

    asyncio.run(bridge_to(lambda _: HttpResponse(status=503)).answer(request(**headers), route))

    assert (len(availability.take_failures()), availability.takes_moves) == (outages, True)


def test_a_503_on_a_players_own_stream_is_an_outage_of_theirs(availability):
    statuses, route = iter([200, 503]), routing.route_of("GET", "/api/v1/me/stream")

    def view(environ):
        environ[CALLER] = "a player's id"
        return HttpResponse(status=next(statuses))

    for _ in range(2):
        asyncio.run(bridge_to(view).answer(request(HTTP_AUTHORIZATION="t"), route))

    assert [refusal.subject for refusal in availability.take_failures()] == ["a player's id"]


def test_a_process_whose_heartbeat_fails_is_not_ready(db, availability):
    availability.note_heartbeat(healthy=False)
    assert in_process("GET", "/readyz", {}, b"").status == 503

    availability.note_heartbeat(healthy=True)
    assert in_process("GET", "/readyz", {}, b"").status == 200


@pytest.mark.parametrize("status", [200, 401, 409, 429])
def test_no_4xx_is_an_outage(availability, status):
    answer = asyncio.run(bridge_to(lambda _: submitted(Exception(status))).answer(request(), RACE))

    assert answer.status_code == status
    assert (availability.take_failures(), availability.held(), availability.takes_moves) == ([], {}, True)


@pytest.mark.parametrize(
    "failing",
    [lambda: HttpResponse(status=503), lambda: submitted(Exception(503)), lambda: submitted(Busy())],
    ids=["in the view", "in the engine", "for want of room"],
)
def test_a_slam_that_got_a_503_is_kept_and_tried_again_as_of_its_arrival(availability, failing):
    attempts = []

    def view(environ):
        attempts.append((environ[ARRIVED_AT], environ["wsgi.input"].read()))
        return failing() if len(attempts) == 1 else HttpResponse()

    async def slam_through_an_outage():
        answer = await bridge_to(view).answer(request(), RACE)
        assert (answer.status_code, availability.held()) == (503, {"g": 1000})
        availability.note_heartbeat(healthy=True)
        await asyncio.gather(*admission._races)

    asyncio.run(asyncio.wait_for(slam_through_an_outage(), 20))

    assert (attempts, availability.held()) == ([(1000, b"{}")] * 2, {})
    assert [refusal[:3] for refusal in availability.take_failures()] == [("g", True, 999)]


def test_a_move_is_held_until_the_engine_has_stored_it(availability):
    async def held_meanwhile():
        loop, waiting, future = asyncio.get_running_loop(), asyncio.Event(), Future()
        future.add_done_callback = lambda then: (Future.add_done_callback(future, then), waiting.set())
        response = Submitted(future, answer=lambda _: HttpResponse(status=201), refuse=None)
        answer = loop.create_task(bridge_to(lambda _: response).answer(request(), MOVE))
        await waiting.wait()
        held = availability.held()
        future.set_result(None)
        return held, (await answer).status_code, availability.held()

    assert asyncio.run(held_meanwhile()) == ({"g": 1000}, 201, {})


def test_a_caller_with_too_much_waiting_gets_a_429_and_a_known_token_beside_it_does_not(availability, monkeypatch):
    monkeypatch.setattr(admission, "MOST_WAITING_REQUESTS", 2)
    may_end = threading.Event()

    def view(environ):
        if environ["HTTP_AUTHORIZATION"] == "good":
            environ[CALLER] = "ana"
        else:
            may_end.wait(20)
        return HttpResponse()

    async def crowd():
        def ask(token):
            return asyncio.create_task(bridge.answer(request(HTTP_AUTHORIZATION=token), Route(Work.SLOW, "g")))

        await ask("good")
        rest = [ask(token) for token in ("one", "two", "three", "good")]
        await asyncio.sleep(0)
        may_end.set()
        return await asyncio.gather(*rest)

    bridge = bridge_to(view)
    answers = asyncio.run(crowd())

    assert [answer.status_code for answer in answers] == [200, 200, 429, 200]
    assert json.loads(answers[2].content)["params"] == {"most": 2}
    assert availability.take_failures() == []


def test_a_full_process_refuses_further_moves_at_once_but_takes_a_callers_first_and_any_slam(availability, monkeypatch):
    monkeypatch.setattr(admission, "ROOM_FOR_MOVES", 2)
    monkeypatch.setattr(admission, "ROOM_FOR_A_FIRST_MOVE", 3)
    sent = [(Work.RACE, "a"), *[(Work.MOVE, "a")] * 3, (Work.MOVE, "b"), (Work.MOVE, "c"), (Work.RACE, "c")]

    async def stored():
        await asyncio.sleep(0)
        return 200

    async def all_at_once():
        requests = [admission.IncomingRequest(work, caller, 1000, f"game of {caller}") for work, caller in sent]
        return await asyncio.gather(*(admission.admit(each, stored, int) for each in requests), return_exceptions=True)

    statuses = [each if each == 200 else each.kind.status for each in asyncio.run(all_at_once())]

    assert statuses == [200, 200, 200, 503, 200, 503, 200]
    assert [(each.subject, each.by_fault) for each in availability.take_failures()] == [
        ("game of a", False),
        ("game of c", False),
    ]
