"""What a delivery says, and how the API's reference describes it."""

import inspect
from typing import Any

import msgspec

from games.rules.values import Timestamp, Uuid, Value
from notifications.feed import reading
from notifications.feed.shapes import SHAPES
from notifications.models import Delivery
from vatra_service.api.schema import schema_of
from vatra_service.api.shapes import timestamp

TEST = "webhook.test"
_HEADERS = {
    "webhook-id": "The body's `id`, which is the same in every attempt.",
    "webhook-timestamp": "When this attempt was made, in seconds since 1970.",
    "webhook-signature": "As Standard Webhooks specifies.",
}


class WebhookTest(Value, frozen=True, tag_field="type", tag=TEST):
    """A superuser sent a test. It is not in the feed, and `data` is empty."""

    id: Uuid
    timestamp: Timestamp
    data: dict[str, Any]


def body_of(delivery: Delivery) -> str:
    """Made anew for each attempt, so a name that was erased meanwhile is not sent."""
    if delivery.entry:
        return msgspec.json.encode(reading.shown([delivery.entry])[0]).decode()
    return msgspec.json.encode(WebhookTest(str(delivery.message_id), timestamp(delivery.created_at), {})).decode()


def add_to_reference(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Must come before the hook that adds the shapes."""
    shapes = SHAPES | {TEST: WebhookTest}
    result["webhooks"] = {name: {"post": _operation(name, shape)} for name, shape in shapes.items()}
    return result


def _operation(name: str, shape: type) -> dict[str, Any]:
    return {
        "operationId": f"on_{name.replace('.', '_')}",
        "summary": inspect.getdoc(shape),
        "parameters": [
            {"name": header, "in": "header", "required": True, "description": meaning, "schema": {"type": "string"}}
            for header, meaning in _HEADERS.items()
        ],
        "requestBody": {"required": True, "content": {"application/json": {"schema": schema_of(shape)}}},
        "responses": {
            "2XX": {"description": "Delivered. After any other answer, it is sent again later."},
            "410": {"description": "Pauses the webhook, until a superuser resumes it."},
            "429": {"description": "Nothing more is sent for a while, or for as long as `Retry-After` asks."},
        },
    }
