import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from jsonschema_rs import ValidationError
from openapi_spec_validator import OpenAPIV31SpecValidator

from tests.support import contract
from tests.support.routes import routed
from vatra_service import urls
from vatra_service.api import reference
from vatra_service.api.reference import openapi_document

EVENT_TYPES = {
    *("player_joined", "player_left", "host_changed", "terms_changed", "terms_agreed", "terms_redacted"),
    "player_renamed",
    *("game_started", "game_finished", "game_aborted", "rematch_created", "autopilot_changed"),
    *("hand_dealt", "card_offered", "offer_refused", "card_passed", "fire_called", "slammed"),
    *("hand_ended", "hand_voided", "punishment_started", "card_named", "card_revealed"),
    *("punishment_settled", "punishment_reopened", "clock_restarted"),
}
JSON, PROBLEM = {"Content-Type": "application/json"}, {"Content-Type": "application/problem+json"}
PLAYER = {
    "id": "00000000-0000-4000-8000-000000000000",
    "username": "ana",
    "display_name": "Ana",
    "guest": False,
    "automated": False,
    "joined_at": "2027-01-15T08:00:00.000Z",
    "member": False,
    "private": False,
}
REFUSAL = {"status": 401, "title": "Not signed in", "detail": "Sign in.", "code": "not_authenticated", "params": {}}


def test_the_served_document_is_valid_openapi_3_1(client):
    document = client.get("/api/v1/openapi.json").json()

    assert document["openapi"] == "3.1.0"
    OpenAPIV31SpecValidator(document).validate()


def test_those_who_ask_at_once_share_one_generation():
    reference._generated.cache_clear()

    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(lambda _: openapi_document(), range(2))

    assert first is second


def test_the_document_is_generated_without_warnings():
    GENERATOR_STATS.reset()

    SchemaGenerator().get_schema(public=True)

    assert not GENERATOR_STATS


def test_every_route_is_in_the_document():
    documented = {(path, method) for path, methods in openapi_document()["paths"].items() for method in methods}

    assert set(routed(urls.api)) - documented == {("/openapi.json", "get")}


def test_a_route_is_described_by_its_own_docstring_or_not_at_all():
    paths = openapi_document()["paths"]

    assert "anonymous" in paths["/me/erase"]["post"]["description"]
    assert "description" not in paths["/server"]["get"]


def test_every_event_type_is_in_the_document():
    events = openapi_document()["components"]["schemas"]["Event"]

    assert set(events["discriminator"]["mapping"]) == EVENT_TYPES


def test_no_field_has_a_default_which_would_make_generators_require_it():
    schemas = openapi_document()["components"]["schemas"]

    assert '"default":' not in json.dumps(schemas)
    assert "errors" not in schemas["ProblemDetails"]["required"]
    assert "required" not in schemas["NewBot"]


def test_the_error_codes_are_listed_and_the_set_is_left_open():
    code = openapi_document()["components"]["schemas"]["ProblemDetails"]["properties"]["code"]

    assert {"invalid", "not_your_turn", "out_of_scope", "out_of_order"} <= set(code["x-extensible-enum"])
    assert "enum" not in code


def test_components_have_names_fit_for_a_generated_client_and_are_all_used():
    names = set(openapi_document()["components"]["schemas"])

    assert [name for name in names if not re.fullmatch(r"([A-Z][a-z]+)+", name)] == []
    used = set(re.findall(r'#/components/schemas/([^"]+)', json.dumps(openapi_document())))
    assert used | {"SocketRequest", "SocketMessage"} == names  # OpenAPI has no place for a socket's messages


def test_the_browsable_reference_needs_nothing_inline_or_from_elsewhere(client):
    response = client.get("/api/docs")
    links = re.findall(r'(?:src|href)="([^"]*)"', response.text)

    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert not re.search(r"<style|style=|<script>", response.text)
    assert len(links) == 5
    assert all(re.match(r"/\w", link) and client.get(link).getvalue() for link in links)
    assert {client.head(link).status_code for link in links} == {200}


def test_the_contract_check_passes_a_documented_answer():
    contract.check("GET", "/api/v1/me", 200, JSON, json.dumps(PLAYER).encode())
    contract.check("GET", "/api/v1/me", 401, PROBLEM, json.dumps(REFUSAL).encode())


@pytest.mark.parametrize(
    ("path", "status", "headers", "body"),
    [
        pytest.param("/me", 200, JSON, PLAYER | {"password": "x"}, id="extra field"),
        pytest.param("/me", 200, JSON, {"id": PLAYER["id"]}, id="missing field"),
        pytest.param("/me", 200, JSON, PLAYER | {"guest": "no"}, id="wrong type"),
        pytest.param("/me", 200, JSON, PLAYER | {"id": "7"}, id="not a UUID"),
        pytest.param("/me", 200, JSON, PLAYER | {"joined_at": "2027-01-15T08:00:00Z"}, id="no milliseconds"),
        pytest.param("/me", 200, JSON, None, id="no body"),
        pytest.param("/me", 201, JSON, PLAYER, id="status"),
        pytest.param("/me", 401, JSON, REFUSAL, id="media type"),
        pytest.param("/me", 401, PROBLEM, REFUSAL | {"code": "bad_credentials"}, id="code"),
        pytest.param("/nowhere", 200, JSON, PLAYER, id="route"),
    ],
)
def test_the_contract_check_fails_an_undocumented_answer(path, status, headers, body):
    with pytest.raises((AssertionError, ValidationError)):
        contract.check("GET", f"/api/v1{path}", status, headers, json.dumps(body).encode() if body else b"")
