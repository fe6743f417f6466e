"""Tells every follower of a commit. If that is lost, they catch up from the database within a second."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import transaction

from games.engine.drafts import Draft
from games.live import installation
from games.live.hub import hub
from games.live.news import CHANNEL, News, Revocation, pack
from players.models import Player
from vatra_service.common import redis


def publish_commit(drafts: Sequence[Draft], **signal: Any) -> None:
    """Receives the engine's `committed` signal."""
    if news := [News(draft.table, draft.events) for draft in drafts if draft.events]:
        publish(news)


def publish_revocation(player: Player, **signal: Any) -> None:
    """Closes the revoked token's sockets at once. If this is lost, the hub's next review does."""
    transaction.on_commit(lambda: publish([Revocation(str(player.pk))]), robust=True)


def publish(batch: Sequence[News | Revocation]) -> None:
    if hub.loop:
        hub.loop.call_soon_threadsafe(hub.receive_own, batch)
    elif settings.REDIS_URL:  # Celery's worker, or a management command
        if not installation.name:
            installation.look_up()
        redis.later(lambda client: client.publish(CHANNEL, pack(*batch)))
