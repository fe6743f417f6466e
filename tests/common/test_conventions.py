import pytest
from django.db import OperationalError, connection
from django.test import Client

from games.services import account_effects
from players.models import AccessPolicy, Player
from tests.support.api import Api
from tests.support.circles import Group
from tests.support.routes import NO_SUCH_ID, every_route
from tests.support.tables import Party
from tests.support.tournaments import Night
from vatra_service.api.parsing import MAX_BODY_BYTES

PROBLEM = "application/problem+json"
XML = {"Content-Type": "text/xml"}
TOO_MUCH = b"{" * (MAX_BODY_BYTES + 1)


def test_a_trailing_slash_is_accepted_on_every_route(api, settings):
    settings.THROTTLE = False  # there are more routes than one address may make guests for
    for method, path in every_route():
        assert api.guest().request(method, f"{path}/").status == api.guest().request(method, path).status, path


@pytest.mark.parametrize("raw", [b"", b" \n", b"{}"])
def test_a_post_with_no_fields_needs_no_body(api, raw):
    assert api.guest().post("/games", raw=raw).status == 201


@pytest.mark.parametrize("path", ["", "/", "/nowhere", "/me//", "/games/17", "/games/17/pass", "/%0A", "/%FF"])
def test_an_unknown_route_is_a_problem(api, path):
    assert api.get(path).refusal == api.post(path, raw=b"{").refusal == "not_found"


@pytest.mark.parametrize("method", ["PUT", "DELETE", "OPTIONS", "TRACE", "DISPATCH"])
def test_an_unknown_method_is_a_problem_that_lists_the_known_ones(api, method):
    answer = api.request(method, "/me")

    assert (answer.refusal, answer.headers["Allow"]) == ("method_not_allowed", "GET, PATCH, HEAD")


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [("GET", "/api", 404), ("POST", "/api/v2/games", 404), ("POST", "/api/docs", 405), ("POST", "/healthz", 405)],
)
def test_errors_beside_the_versioned_routes_are_problems_too(db, method, path, status):
    response = Client(enforce_csrf_checks=True).generic(method, path)

    assert (response.status_code, response["Content-Type"]) == (status, PROBLEM)


def test_an_unknown_field_is_invalid_on_every_route(api):
    host = api.register("ana")
    party = Party.gather([host], setup={"visibility": "public"})
    ids = {"game_id": party.id, "tournament_id": Night(host).id, "circle_id": Group(host).id}

    for method, path in every_route("POST", "PATCH", **ids):
        assert "tpyo" in host.request(method, path, {"tpyo": 1}).invalid_fields, path


def test_all_wrong_fields_are_named_at_once(api):
    answer = api.guest().post("/games", {"tpyo": 1, "visibility": "loud", "options": {"max_players": 2, "tpyo": 1}})

    assert sorted(answer.invalid_fields) == ["options.max_players", "options.tpyo", "tpyo", "visibility"]


def test_refusals_come_in_a_fixed_order(api):
    path, ana, suspended = f"/games/{NO_SUCH_ID}/pass", api.guest(), api.guest()
    account_effects.suspend(Player.objects.get(pk=suspended.player["id"]))

    answers = [
        api.post(path, raw=TOO_MUCH, headers=XML),
        Api(token="unknown").post(path, raw=TOO_MUCH, headers=XML),
        suspended.post(path, raw=TOO_MUCH, headers=XML),
        ana.post(path, raw=TOO_MUCH, headers=XML),
        ana.post(path, raw=b"{", headers=XML),
        ana.post(path, raw=b"{"),
        ana.post(path, {"tpyo": 1}),
    ]

    assert [answer.refusal for answer in answers] == [
        "not_authenticated",
        "not_authenticated",
        "account_suspended",
        "too_large",
        "unsupported_media_type",
        "malformed",
        "not_found",
    ]


def test_answers_are_json_whatever_is_asked_for_and_are_not_cached(api):
    headers = api.get("/server?format=xml", headers={"Accept": "text/html"}).headers

    assert (headers["Content-Type"], headers["Cache-Control"]) == ("application/json", "no-store")


def test_a_fault_is_a_problem_that_gives_nothing_away(api, monkeypatch):
    monkeypatch.setattr(AccessPolicy, "current", lambda: {}["a secret"])

    answer = api.get("/server")

    assert answer.refusal == "server_error"
    assert b"secret" not in answer.content


def test_without_its_database_the_server_is_alive_but_unavailable(api, client):
    def lost(*_):
        raise OperationalError("connection lost")

    with connection.execute_wrapper(lost):
        answer, alive, ready = api.get("/server"), client.get("/healthz"), client.get("/readyz")

    assert (answer.refusal, answer.headers["Retry-After"]) == ("unavailable", "1")
    assert (alive.status_code, ready.status_code, ready["Content-Type"]) == (200, 503, PROBLEM)
