from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet

from notifications.feed import cursors
from notifications.models import Delivery, Entry
from vatra_service.common import clock

ENTRY_LIFETIME = timedelta(days=30)
_BATCH = 200  # rows in one transaction, which is kept short because moves on SQLite wait for it
_MOST_BATCHES = 25  # webhooks wait meanwhile, and the rest can go next time


def clean_up() -> None:
    """Also gives entries their cursors, or the first reader of an unread feed would wait for a month's numbering."""
    cursors.catch_up()
    long_ago = clock.now() - ENTRY_LIFETIME
    _delete(Delivery.objects.filter(created_at__lt=long_ago))
    _delete(Entry.objects.filter(at__lt=long_ago))


def spare_games_in_the_feed(before: datetime, **signal: Any) -> Q:
    """An entry is described from its game. A lobby's entries are no newer than its end, so few need to be read."""
    return Q(pk__in=Entry.objects.filter(at__lt=before).values("subject"))


def _delete(rows: QuerySet[Any]) -> None:
    for _ in range(_MOST_BATCHES):
        if not (batch := list(rows.values_list("pk", flat=True)[:_BATCH])):
            return
        rows.filter(pk__in=batch).delete()
