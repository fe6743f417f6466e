from typing import Any

from django.conf import settings
from django.db import transaction

from games.live import installation
from games.live.hub import hub
from games.live.news import CHANNEL, News, Revocation, pack
from games.rules.events import LoggedEvent
from games.selectors.snapshots import GameSnapshot
from players.models import Player
from vatra_service.common import redis


def publish(table: GameSnapshot, entries: list[LoggedEvent], **signal: Any) -> None:
    """Tells every follower of a commit. If this is lost, they catch up from the database within a second."""
    _publish(News(table, entries))


def publish_revocation(player: Player, **signal: Any) -> None:
    """Ends their sockets at once. If this is lost, the hub's next review does."""
    transaction.on_commit(lambda: _publish(Revocation(str(player.pk))), robust=True)


def _publish(news: News | Revocation) -> None:
    if not hub.tell_from_thread(news):  # a worker or a command, which has no event loop
        if settings.REDIS_URL and not installation.name:
            installation.look_up()
        redis.attempt(lambda client: client.publish(CHANNEL, pack(news)))
