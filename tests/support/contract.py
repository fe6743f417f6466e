"""Holds every answer to the OpenAPI document."""

import json
import re
from functools import cache

from jsonschema_rs import Draft202012Validator

from vatra_service.api.reference import openapi_document

_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")
_PROBLEM = {"$ref": "#/components/schemas/ProblemDetails"}
_FORMATS = {"date-time": lambda value: bool(_TIME.fullmatch(value))}


def check(method, path, status, headers, content):
    operation = _operation(method, path)
    media_type = headers.get("Content-Type", "").partition(";")[0]
    if operation is None:
        assert status in (400, 401, 403, 404, 405), f"{method} {path} is not documented, but answered {status}"
        assert media_type == "application/problem+json"
        return _validate(_PROBLEM, json.loads(content))
    documented = operation["responses"].get(str(status))
    assert documented, f"{method} {path} answered {status}, which is not documented: {content[:300]}"
    if not content and media_type != "application/x-ndjson":
        # A replay has no body when the caller may no longer see the game.
        assert "content" not in documented or headers.get("Idempotent-Replayed")
        return None
    assert media_type in documented["content"], f"{method} {path} answered in {media_type}"
    schema = documented["content"][media_type]["schema"]
    if media_type == "text/event-stream":
        for data in re.findall(rb"^data: (.*)$", content, re.MULTILINE):
            _validate(schema, json.loads(data))
    elif media_type == "application/x-ndjson":
        _validate(schema["contentSchema"], [json.loads(line) for line in content.splitlines()])
    elif media_type.endswith("json"):
        body = json.loads(content)
        _validate(schema, body)
        if status >= 400:
            assert f"`{body['code']}`" in documented["description"], f"{method} {path} does not list {body['code']}"
            assert body["status"] == status
            assert ("errors" in body) == (body["code"] == "invalid")
    return None


def check_shape(name, value):
    _validate({"$ref": f"#/components/schemas/{name}"}, value)


def without_additions(document):
    """The document with no room for later releases' values, events and messages. This server must send none."""
    schemas = dict(document["components"]["schemas"])
    for name, schema in schemas.items():
        if f"Known{name}" in schemas:
            schemas[name] = schemas[f"Known{name}"]
        elif f"Unknown{name}" in schemas:
            known = [each for each in schema["oneOf"] if not each["$ref"].endswith(f"/Unknown{name}")]
            schemas[name] = schema | {"oneOf": known}
    return document | {"components": document["components"] | {"schemas": schemas}}


@cache
def _schemas():
    return without_additions(openapi_document())["components"]["schemas"]


def _operation(method, path):
    route = path.partition("?")[0].removeprefix("/api/v1").removesuffix("/")
    paths = openapi_document()["paths"]
    matches = (each for template, each in paths.items() if re.fullmatch(re.sub(r"\{\w+}", "[^/]+", template), route))
    return (paths.get(route) or next(matches, {})).get(method.lower())


def _validate(schema, value):
    _validator(json.dumps(schema)).validate(value)


@cache
def _validator(schema):
    return Draft202012Validator(_strict(json.loads(schema)), formats=_FORMATS, validate_formats=True)


def _strict(schema):
    """Inlines references, and forbids the undocumented fields that a client would ignore."""
    if isinstance(schema, list):
        return [_strict(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _strict(_schemas()[schema["$ref"].rpartition("/")[2]])
    strict = {key: _strict(value) for key, value in schema.items()}
    return (
        strict | {"additionalProperties": False}
        if strict.get("type") == "object" and "properties" in strict
        else strict
    )
