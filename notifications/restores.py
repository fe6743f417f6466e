"""Keeps a restored copy from sending to the original's webhooks, or from giving the feed's cursors a second time."""

from datetime import UTC, datetime
from typing import Any

import structlog
from django.apps.registry import Apps
from django.db import transaction

from notifications import fingerprint
from notifications.models import FeedEnd, Webhook
from vatra_service.common import clock

_BEFORE_THE_FIRST_FEED = datetime(2026, 1, 1, tzinfo=UTC)

log = structlog.get_logger(__name__)


def check() -> None:
    """If the database is not the one that stored its fingerprint, pauses every webhook and skips cursors, once."""
    if not _is_a_copy(FeedEnd.current()):
        return
    with transaction.atomic():
        end = FeedEnd.objects.select_for_update().get()
        if not _is_a_copy(end):  # another process was first, or a migration came between the two readings
            return
        # Readers may hold cursors that the original gave after the backup. No club makes an entry every second, so
        # the number of seconds since the first feed is beyond them all.
        end.cursor = max(end.cursor, int((clock.now() - _BEFORE_THE_FIRST_FEED).total_seconds()))
        end.database_fingerprint = fingerprint.current()
        end.save()
        paused = Webhook.objects.update(paused=True, pause_reason=Webhook.PauseReason.RESTORED)
    log.warning("database_restored", webhooks_paused=paused)


def _is_a_copy(end: FeedEnd) -> bool:
    return bool(end.database_fingerprint) and end.database_fingerprint != fingerprint.current()


def before_migrating(apps: Apps, plan: list[Any], **signal: Any) -> None:
    """A migration changes the fingerprint, so the original clears its stored one. A copy keeps the mismatch."""
    if plan and (model := _with_a_fingerprint(apps)):
        model.objects.filter(database_fingerprint=fingerprint.current()).update(database_fingerprint="")


def after_migrating(apps: Apps | None = None, **signal: Any) -> None:
    """Django's `flush` sends this signal too, without `apps`."""
    model = _with_a_fingerprint(apps) if apps else FeedEnd
    if model and not model.objects.get_or_create(pk=1)[0].database_fingerprint:
        model.objects.update(database_fingerprint=fingerprint.current())


def _with_a_fingerprint(apps: Apps) -> Any:
    """`FeedEnd` as far as the database has been migrated, or None if that has no fingerprint yet."""
    try:
        model = apps.get_model(FeedEnd._meta.label)
    except LookupError:
        return None
    return model if hasattr(model, "database_fingerprint") else None
