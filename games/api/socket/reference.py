"""Tells the OpenAPI document which body each move on the socket takes."""

from typing import Any

from games.api.inputs import NewEmote
from games.api.moves import MOVES
from games.api.socket.messages import EMOTE, SocketMove
from vatra_service.api.inputs import Body
from vatra_service.api.schema import reference_to

_BODIES = {name: route.body for name, route in MOVES.items()} | {EMOTE: NewEmote}
_NO_FIELDS = {"type": "object", "additionalProperties": False}


def add_moves(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Must come after the hook that adds the shapes."""
    schemas = result["components"]["schemas"]
    moves = {
        f"{name.title()}Move": _move([name], reference_to(body.__name__), "required" in schemas[body.__name__])
        for name, body in _BODIES.items()
        if body is not Body
    }
    moves["MoveWithoutBody"] = _move([name for name, body in _BODIES.items() if body is Body], _NO_FIELDS, False)
    schemas |= moves
    schemas["Move"] = {"description": "A move's name with its body.", "oneOf": [*map(reference_to, moves)]}

    request = schemas[SocketMove.__name__]
    # With `Move` directly under `allOf`, openapi-python-client would make no class of the request.
    request["allOf"] = [{"anyOf": [reference_to("Move")]}]
    # Without this, openapi-typescript would join a free-form object to each body, and so accept a misspelt field.
    request["properties"]["body"]["anyOf"].append({"description": "`Move` says which body each move takes."})
    return result


def _move(names: list[str], body: dict[str, Any], needs_a_body: bool) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {
            "move": {"type": "string", "enum": names},
            "body": body if needs_a_body else {"anyOf": [body, {"type": "null"}]},
        },
        "required": ["move", "body"] if needs_a_body else ["move"],
    }
