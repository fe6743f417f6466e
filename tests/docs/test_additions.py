"""The OpenAPI document leaves room for what later releases add, and for nothing else."""

import pytest
from jsonschema_rs import Draft202012Validator, ValidationError

from tests.support import contract
from vatra_service.api.reference import openapi_document

AT = "2027-01-15T08:00:00.000Z"
ID = "00000000-0000-4000-8000-000000000000"


def fits(name, value):
    schema = {"$ref": f"#/components/schemas/{name}", "components": openapi_document()["components"]}
    return Draft202012Validator(schema).is_valid(value)


def closed_in_answers(document):
    """Names each enum, union of objects or set of fields that the server sends, and that cannot grow."""
    schemas = document["components"]["schemas"]
    seen, closed = set(), set()

    def visit(schema, where):
        if name := schema.get("$ref", "").rpartition("/")[2]:
            if name not in seen:
                seen.add(name)
                visit(schemas[name], name)
            return
        members = schema.get("anyOf", []) + schema.get("oneOf", [])
        if any(member.get("type") == "string" and "enum" not in member for member in members):
            members = [each for each in members if not each.get("$ref", "").endswith(f"/Known{where}")]
        names = [member["$ref"].rpartition("/")[2] for member in members if "$ref" in member]
        is_a_tag = where.endswith(".type") and len(schema.get("enum", ())) == 1
        if (
            (("enum" in schema or "const" in schema) and not is_a_tag)
            or (len(names) > 1 and names[-1] != f"Unknown{where}")
            or schema.get("additionalProperties") is False
        ):
            closed.add(where)
        for field, each in schema.get("properties", {}).items():
            visit(each, f"{where}.{field}")
        parts = [schema.get("items"), schema.get("additionalProperties"), *schema.get("prefixItems", [])]
        for each in [*members, *schema.get("allOf", []), *parts]:
            if isinstance(each, dict):
                visit(each, where)

    visit({"$ref": "SocketMessage"}, "the socket")
    for name, webhook in document["webhooks"].items():
        visit(webhook["post"]["requestBody"]["content"]["application/json"]["schema"], name)
    for path, operations in document["paths"].items():
        for answer in (answer for operation in operations.values() for answer in operation["responses"].values()):
            for content in answer.get("content", {}).values():
                visit(content["schema"], path)
    return closed


def test_only_the_suits_cannot_grow():
    assert closed_in_answers(openapi_document()) == {"Suit"}, "Use a StrEnum, or give the union to `name_union`"


@pytest.mark.parametrize(
    "field",
    [
        {"enum": ["glad", "sad"]},
        {"type": "array", "items": {"anyOf": [{"enum": ["glad"]}, {"type": "null"}]}},
        {"anyOf": [{"$ref": "#/components/schemas/Result"}, {"$ref": "#/components/schemas/Reaction"}]},
        {"type": "object", "additionalProperties": False},
    ],
)
def test_a_new_field_that_cannot_grow_is_found(field):
    document = openapi_document()
    schemas = document["components"]["schemas"] | {"YourView": {"properties": {"mood": field}}}

    assert closed_in_answers(document | {"components": {"schemas": schemas}}) == {"Suit", "YourView.mood"}


@pytest.mark.parametrize(
    ("name", "addition"),
    [
        ("Action", "wink"),
        ("Event", {"type": "winked", "seq": 1, "at": AT, "seat": 2}),
        ("Event", {"type": "game_aborted", "seq": 1, "at": AT, "reason": "rain"}),
        ("Event", {"type": "game_aborted", "seq": 1, "at": AT, "reason": "idle", "mood": "sad"}),
        ("FeedEntry", {"type": "circle.made", "id": ID, "cursor": 1, "timestamp": AT, "data": {}}),
        ("SocketMessage", {"notice": "The server restarts soon."}),
    ],
)
def test_an_addition_fits_the_document_but_fails_the_contract_check(name, addition):
    assert fits(name, addition)
    with pytest.raises(ValidationError):
        contract.check_shape(name, addition)


@pytest.mark.parametrize(
    ("name", "malformed"),
    [
        ("Action", 7),
        ("Event", {"type": "fire_called", "seq": 1, "at": AT}),
        ("Event", {"type": "winked", "at": AT}),
        ("FeedEntry", {"type": "game.started", "id": ID, "cursor": 1, "timestamp": AT, "data": {}}),
        ("SocketMessage", {"update": {}}),
    ],
)
def test_what_is_malformed_does_not_pass_for_an_addition(name, malformed):
    assert not fits(name, malformed)


@pytest.mark.parametrize(
    ("move", "is_valid"),
    [
        ({"move": "pass", "body": {"card": "AS"}}, True),
        ({"move": "reveal"}, True),
        ({"move": "fire", "body": {}}, True),
        ({"move": "pass", "body": {"crad": 7}}, False),
        ({"move": "pass"}, False),
        ({"move": "fire", "body": {"card": "AS"}}, False),
    ],
)
def test_a_move_on_the_socket_takes_the_body_of_its_route(move, is_valid):
    assert fits("SocketRequest", {"id": 1, "op": "move", "game": ID} | move) is is_valid
