from importlib import import_module

import pytest
from rest_framework.request import Request

from tests.support.circles import Group
from tests.support.routes import every_route, ordinary_paths
from tests.support.tables import Party
from tests.support.tournaments import Night
from vatra_service.api.parsing import MAX_BODY_BYTES, Utf8Request
from vatra_service.api.reference import openapi_document

NAME = '{"display_name": "Žana"}'
ODD_JSON = [
    *("null", "true", "[]", "[[1]]", "{}", '""', r'"a\u0000b"', r'"\ud800"', '"²"', '"NaN"', '"inf"'),
    *("-1", "0.5", "1e308", "1e999", "9" * 30, "9" * 400, "9" * 5000),
]
ODD_TEXT = ["%00", "%FF", "%ED%A0%80", "%C2%B2", "-1", "nan", "1e999", "9" * 30, "9" * 5000]


@pytest.mark.parametrize(
    "raw",
    [
        b"{",
        b"{}{}",
        b"[" * 8000,
        b"[" * 1000 + b"]" * 1000,
        b"[" * 9 + b"]" * 9,
        b'"\xff"',
        rb'"\ud800"',
        b"NaN",
        b"\0",
    ],
    ids=lambda raw: f"{raw[:8]}, {len(raw)} bytes",
)
def test_a_body_that_cannot_be_read_is_malformed(api, raw):
    assert api.post("/guests", raw=raw).refusal == "malformed"


@pytest.mark.parametrize("raw", [b"null", b"[]", b"7", b'"text"', b"false"])
def test_a_body_must_be_an_object_on_every_route(api, raw):
    host = api.register("ana")
    party = Party.gather([host], setup={"visibility": "public"})
    ids = {"game_id": party.id, "tournament_id": Night(host).id, "circle_id": Group(host).id}

    for method, path in every_route("POST", "PATCH", **ids):
        assert host.request(method, path, raw=raw).invalid_fields == ["body"], path


def test_a_body_may_be_as_large_as_the_limit(api):
    assert api.post("/guests", raw=NAME.encode().ljust(MAX_BODY_BYTES)).status == 201
    assert api.post("/guests", raw=NAME.encode().ljust(MAX_BODY_BYTES + 1)).refusal == "too_large"


@pytest.mark.parametrize(
    "content_type",
    [None, "application/x-www-form-urlencoded", "Application/JSON; charset=UTF-8", "application/json;charset=latin1"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_json_is_read_as_common_tools_send_it(api, content_type, encoding):
    answer = api.post("/guests", raw=NAME.encode(encoding), headers={"Content-Type": content_type})

    assert answer.ok["player"]["display_name"] == "Žana"


@pytest.mark.parametrize(
    ("content_type", "raw", "code"),
    [
        ("application/x-www-form-urlencoded", b"display_name=Ana", "unsupported_media_type"),
        ("multipart/form-data; boundary=x", b"--x--", "unsupported_media_type"),
        ("application/json; charset=klingon", b"{}", "invalid"),
        ("application/json; charset=hex", b"{}", "invalid"),
        ("application/json; charset=windows-1250", NAME.encode("cp1250"), "malformed"),
        ("application/json", NAME.encode("utf-16-le"), "malformed"),
        ("application/merge-patch+json", NAME.encode(), "unsupported_media_type"),
    ],
)
def test_other_types_are_refused_and_no_charset_is_believed(api, content_type, raw, code):
    assert api.post("/guests", raw=raw, headers={"Content-Type": content_type}).refusal == code


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32", "cp1250"])
def test_a_body_in_another_encoding_is_told_to_be_utf_8(api, encoding):
    answer = api.post("/guests", raw=NAME.encode(encoding))

    assert (answer.refusal, "UTF-8" in answer.json["detail"]) == ("malformed", True)


@pytest.mark.parametrize("parameter", ["charset=utf-16", "charset=hex", "charset=undefined", "a*=klingon''%41"])
def test_no_content_type_garbles_the_query_or_fails_the_request(rf, parameter):
    environ = rf.get("/api/v1/games?limit=1").environ | {"CONTENT_TYPE": f"application/json; {parameter}"}

    request = Utf8Request(environ)

    assert (request.GET["limit"], request.content_type) == ("1", "application/json")
    assert Request(request).data == {}


def test_the_server_reads_requests_that_way():
    assert import_module("vatra_service.asgi").django.request_class is Utf8Request


def fields_of(schema):
    """A template of a JSON object for each field, nested ones included."""
    schema = schema.get("allOf", [schema])[0]
    named = openapi_document()["components"]["schemas"].get(schema.get("$ref", "").rpartition("/")[2], schema)
    for name, inner in named.get("properties", {}).items():
        yield from (f'{{"{name}": {template}}}' for template in ["%s", *fields_of(inner)])


def operations():
    described = [operation for methods in ordinary_paths().values() for operation in methods.values()]
    return zip(
        every_route(game_id="{game}", tournament_id="{tournament}", circle_id="{circle}"), described, strict=True
    )


def test_no_value_in_any_field_is_a_server_error(api):
    host = api.register("ana")
    party, night, group = Party.gather([host]), Night(host, [host]), Group(host)
    templates = [
        (method, path.format(game=party.id, tournament=night.id, circle=group.id), template)
        for (method, path), operation in operations()
        if "requestBody" in operation
        for template in fields_of(operation["requestBody"]["content"]["application/json"]["schema"])
    ]
    assert ("PATCH", party.path, '{"options": {"max_players": %s}}') in templates

    for method, path, template in templates:
        for value in ODD_JSON:
            assert host.request(method, path, raw=(template % value).encode()).status < 500, (path, template, value)


def test_no_value_in_any_query_is_a_server_error(api):
    host = api.register("ana")
    party, night, group = Party.gather([host]), Night(host, [host]), Group(host)
    queries = [
        (method, f"{path.format(game=party.id, tournament=night.id, circle=group.id)}?{parameter['name']}=")
        for (method, path), operation in operations()
        for parameter in operation.get("parameters", ())
        if parameter["in"] == "query"
    ]
    assert ("GET", "/games?phase=") in queries

    for method, query in queries:
        for value in ODD_TEXT:
            assert host.request(method, query + value).status < 500, (query, value)


@pytest.mark.parametrize("value", ODD_TEXT, ids=lambda value: value[:10])
def test_an_odd_name_in_a_path_is_not_found(api, value):
    host = api.register("ana")
    party = Party.gather([host])

    for path in (f"/players/{value}", f"/invitations/{value}", f"/games/{value}"):
        assert host.get(path).refusal == "not_found"
    assert host.delete(f"{party.path}/bots/{value}").refusal == "not_found"


def test_too_many_query_parameters_are_malformed(api):
    assert api.get("/games?" + "a=1&" * 2000).refusal == "malformed"


@pytest.mark.parametrize("host", ["elsewhere.invalid", "a b", "\xff", ""])
def test_an_unknown_host_is_named_as_the_cause(api, host):
    assert api.get("/server", headers={"Host": host}).invalid_fields == ["Host"]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("A\0n\x1b\x7f\x9ba", "Ana"),
        (" Ana\r\n\tK. ", "Ana K."),
        ("\u202eAna\u2066\ufeff", "Ana"),
        ("👩\u200d🚒 می\u200cرو", "👩\u200d🚒 می\u200cرو"),
    ],
)
def test_names_lose_control_characters_and_keep_joiners(api, typed, kept):
    assert api.guest(typed).player["display_name"] == kept
    assert api.register("ana", display_name=typed).player["display_name"] == kept
    assert api.guest().patch("/me", {"display_name": typed}).ok["display_name"] == kept
