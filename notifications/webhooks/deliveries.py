"""The queue of what is to be sent. It is all in the database, so any process can go on where another was killed."""

from datetime import timedelta
from http import HTTPStatus
from typing import Any, NamedTuple

import structlog
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from notifications import restores
from notifications.feed import cursors
from notifications.models import Attempt, Delivery, Entry, Webhook
from notifications.webhooks.messages import body_of
from notifications.webhooks.sending import ATTEMPT_SECONDS, Message, Report
from vatra_service.common import clock
from vatra_service.db import database
from vatra_service.db.compiled import CompiledQuery

PAUSES = (
    *(timedelta(seconds=each) for each in (5, 30)),
    *(timedelta(minutes=each) for each in (2, 10, 30)),
    *(timedelta(hours=each) for each in (1, 2, 4, 7, 10)),
)
CLAIM_LIFETIME = timedelta(seconds=3 * ATTEMPT_SECONDS)
_QUEUED_AT_ONCE = 200
_OVERLOADED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)
_LONGEST_UNASKED_WAIT = timedelta(minutes=2)  # or one entry that a receiver chokes on would hold up the rest for hours

log = structlog.get_logger(__name__)

_running = CompiledQuery(lambda: Webhook.objects.filter(paused=False).values_list("id", "cursor"))


class Claim(NamedTuple):
    delivery: Delivery
    attempt: Attempt

    def message(self) -> Message:
        webhook = self.delivery.webhook
        return Message(webhook.url, webhook.secret, str(self.delivery.message_id), body_of(self.delivery))


def start_at_the_feeds_end(instance: Webhook, raw: bool, **signal: Any) -> None:
    """A new webhook is sent what is committed from now on. A cursor marks that, as the clock may be set back."""
    if instance.pk is None and not raw:
        restores.check()  # now, or one that is added to a restored copy would be paused with the original's
        instance.cursor = cursors.catch_up()


def webhooks_with_work() -> list[int]:
    """Gives new entries their deliveries, and returns the webhooks that have one due."""
    if not (webhooks := _running()):
        return []
    restores.check()
    end = cursors.catch_up()
    for webhook_id, cursor in webhooks:
        if cursor < end:
            _queue(webhook_id, end)
    due = Delivery.objects.filter(webhook=OuterRef("pk"), due_at__lte=clock.now())
    return list(_sending().filter(Exists(due)).values_list("id", flat=True))


@database.brief_transaction()
def claim(webhook_id: int) -> Claim | None:
    """Postpones the next delivery for longer than an attempt can take, so it comes due again if this process dies."""
    webhook, now = _lock_unless_busy(webhook_id), clock.now()
    delivery = webhook and webhook.deliveries.filter(due_at__lte=now).order_by("due_at", "id").first()
    if not delivery:
        return None
    due = Delivery.objects.filter(pk=delivery.pk, due_at=delivery.due_at)  # unless an earlier attempt has just ended
    delivery.tries, delivery.due_at = delivery.tries + 1, now + CLAIM_LIFETIME
    if not due.update(tries=delivery.tries, due_at=delivery.due_at):
        return None
    return Claim(delivery, delivery.attempts.create())


@transaction.atomic
def record(claimed: Claim, report: Report, ms: int) -> None:
    delivery = claimed.delivery
    # Matches nothing if staff have sent the delivery again, or if our claim ran out and another process took it.
    ours = Delivery.objects.filter(pk=delivery.pk, due_at=delivery.due_at, tries=delivery.tries)
    about = {"webhook_id": delivery.webhook_id, "delivery_id": delivery.pk, "outcome": report.outcome.value}
    pause = PAUSES[min(delivery.tries, len(PAUSES)) - 1]
    # The webhook's row is locked before the delivery's, as in the admin. An answer from its old address is not heeded.
    webhook = Webhook.objects.filter(pk=delivery.webhook_id, url=delivery.webhook.url)
    if report.retry_after or report.status in _OVERLOADED:
        until = clock.now() + (report.retry_after or min(pause, _LONGEST_UNASKED_WAIT))
        webhook.exclude(throttled_until__gt=until).update(throttled_until=until)
    if report.outcome is Attempt.Outcome.ACCEPTED:
        ours.update(status=Delivery.Status.DELIVERED, due_at=None)
    elif report.status == HTTPStatus.GONE and webhook.update(paused=True, pause_reason=Webhook.PauseReason.GONE):
        ours.update(due_at=delivery.created_at)  # so that it is still first when the webhook is resumed
        log.warning("webhook_gone", **about, status=report.status)
    elif delivery.tries <= len(PAUSES):
        ours.update(due_at=clock.now() + pause)
        log.info("webhook_failed", **about, status=report.status)
    elif ours.update(status=Delivery.Status.GIVEN_UP, due_at=None):
        log.warning("webhook_given_up", **about, status=report.status)
    Attempt.objects.filter(pk=claimed.attempt.pk).update(
        outcome=report.outcome, status=report.status, detail=report.detail, ms=ms
    )


def send_again(deliveries: QuerySet[Delivery]) -> int:
    Webhook.objects.filter(pk__in=deliveries.values("webhook")).update(throttled_until=None)
    return deliveries.update(status=Delivery.Status.WAITING, tries=0, due_at=clock.now())


@database.brief_transaction()
def _queue(webhook_id: int, end: int) -> None:
    if (webhook := _lock_unless_busy(webhook_id)) is None or webhook.cursor >= end:
        return
    new = Entry.objects.filter(cursor__gt=webhook.cursor, cursor__lte=end)
    entries = list(new.filter(type__in=webhook.types).order_by("cursor")[:_QUEUED_AT_ONCE])
    Delivery.objects.bulk_create(Delivery(webhook=webhook, entry=each, message_id=each.public_id) for each in entries)
    reached = entries[-1].cursor if len(entries) == _QUEUED_AT_ONCE else end
    Webhook.objects.filter(pk=webhook_id).update(cursor=reached)


def _lock_unless_busy(webhook_id: int) -> Webhook | None:
    """None while another process or the admin has locked the webhook."""
    return _sending().select_for_update(no_key=True, skip_locked=True).filter(pk=webhook_id).first()


def _sending() -> QuerySet[Webhook]:
    return Webhook.objects.filter(paused=False).exclude(throttled_until__gt=clock.now())
