"""What a delivery says, and how the API's reference describes it."""

import inspect
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
from django.utils import translation

from games.rules.values import Timestamp, Uuid, Value
from notifications.feed import reading
from notifications.feed.shapes import SHAPES
from notifications.models import Attempt, Delivery
from notifications.webhooks import audience, chat_messages
from notifications.webhooks.chat_services import SERVICES, ChatService, Line, Lines
from notifications.webhooks.sending import Message
from vatra_service.api.schema import schema_of
from vatra_service.api.shapes import timestamp
from vatra_service.common import clock

TEST = "webhook.test"
MOST_IN_A_MESSAGE = 20  # deliveries to a chat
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


class Draft(NamedTuple):
    message: Message
    joined: list[Delivery]  # later deliveries to a chat, which are in the message too


def draft(delivery: Delivery) -> Draft | Attempt.Outcome:
    """The message, or why there is none. Made anew for each attempt, so a name that was erased is not sent."""
    webhook = delivery.webhook
    joined: list[Delivery] = []
    if delivery.entry_id and not audience.entries_for(webhook).filter(pk=delivery.entry_id).exists():
        return Attempt.Outcome.UNWANTED
    if not (chat := SERVICES.get(webhook.format)):
        return Draft(Message(webhook.url, webhook.secret, str(delivery.message_id), _body_of(delivery)), [])
    with translation.override(webhook.language):
        try:
            lines = chat.shortened(chat_messages.lines_about(delivery.entry, webhook.circle))
        except audience.Withheld as withheld:
            return withheld.why
        # A repeat goes alone, so that a text which the chat refuses holds up no other.
        if delivery.entry and delivery.tries == 1:
            lines, joined = _with_the_next(lines, delivery, chat)
    body = msgspec.json.encode(chat.payload(lines)).decode()
    return Draft(Message(chat.address_to_post_to(webhook.url), "", str(delivery.message_id), body, chat), joined)


def _with_the_next(lines: Lines, first: Delivery, chat: ChatService) -> tuple[Lines, list[Delivery]]:
    """Fills the message up, or a round of a hundred tables would take minutes to tell, with a hundred notifications."""
    webhook, joined = first.webhook, []
    untried = webhook.deliveries.filter(due_at__lte=clock.now(), tries=0, entry__in=audience.entries_for(webhook))
    for delivery in untried.select_related("entry").order_by("id")[: MOST_IN_A_MESSAGE - 1]:
        with suppress(Exception):  # it is withheld or unreadable, which is recorded when its own turn comes
            longer = [*lines, Line(""), *chat_messages.lines_about(delivery.entry, webhook.circle)]
            if not chat.fits(longer):
                break
            lines = longer
            joined.append(delivery)
    return lines, joined


def _body_of(delivery: Delivery) -> str:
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
        "description": "Signed as Standard Webhooks specifies, with penalties in English. An entry may come twice, "
        "and after later entries. Skip an `id` that you have seen, and order by `cursor`.",
        "parameters": [
            {"name": header, "in": "header", "required": True, "description": meaning, "schema": {"type": "string"}}
            for header, meaning in _HEADERS.items()
        ],
        "requestBody": {"required": True, "content": {"application/json": {"schema": schema_of(shape)}}},
        "responses": {
            "2XX": {
                "description": "Delivered, if it comes within 10 s. After any other answer, Vatra tries again later."
            },
            "410": {"description": "Pauses the webhook, until a superuser resumes it."},
            "429": {"description": "Nothing more is sent for a while, or for as long as `Retry-After` asks."},
        },
    }
