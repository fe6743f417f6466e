"""Leaves room in the OpenAPI document for what later releases add, so that a generated client does not raise on it.

An answer's enum `Phase` becomes `KnownPhase` or any other string. A union `Event` gains the member `UnknownEvent`.
"""

from typing import Any

from vatra_service.api.schema import answer_names, reference_to

CLOSED_ENUMS = {"Suit"}

Schema = dict[str, Any]


def allow_additions(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Must come after the hook that adds the shapes."""
    schemas = result["components"]["schemas"]
    for name in answer_names() - CLOSED_ENUMS:
        if "enum" in schemas[name]:
            schemas |= _open_enum(name, schemas[name])
        elif "anyOf" in schemas[name]:
            schemas |= _open_union(name, schemas)
    result["components"]["schemas"] = dict(sorted(schemas.items()))
    return result


def _open_enum(name: str, enum: Schema) -> dict[str, Schema]:
    # The known values keep the title, after which openapi-python-client names their class: `models.Phase.LOBBY`.
    later = {"type": "string", "description": "A value that a later release adds."}
    return {f"Known{name}": enum, name: {"anyOf": [reference_to(f"Known{name}"), later]}}


def _open_union(name: str, schemas: dict[str, Schema]) -> dict[str, Schema]:
    union = dict(schemas[name])
    references = union.pop("anyOf")
    members = [schemas[reference["$ref"].rpartition("/")[2]] for reference in references]
    unknown = _with_another_tag(members, union["discriminator"]) if "discriminator" in union else _unlike(members)
    return {
        # It comes last, as openapi-python-client takes the first member that fits. Only under `oneOf` does
        # openapi-typescript give its tag a literal type, without which `event.type === "slammed"` would not narrow.
        name: union | {"oneOf": [*references, reference_to(f"Unknown{name}")]},
        f"Unknown{name}": {
            "title": f"Unknown{name}",
            "description": f"A kind of `{name}` that a later release adds. Skip it.",
            "type": "object",
            **unknown,
        },
    }


def _with_another_tag(members: list[Schema], discriminator: Schema) -> Schema:
    """Has the fields that all members share. It excludes their tags, so that a malformed member is still invalid."""
    tag = {discriminator["propertyName"]: {"type": "string", "not": {"enum": [*discriminator["mapping"]]}}}
    shared = {
        name: field
        for name, field in members[0]["properties"].items()
        if all(member["properties"].get(name) == field for member in members)
    }
    return {"properties": tag | shared, "required": [*tag, *shared]}


def _unlike(members: list[Schema]) -> Schema:
    """Has none of the fields by which a client tells the members apart."""
    return {"propertyNames": {"not": {"enum": sorted({name for member in members for name in member["required"]})}}}
