from django.conf import settings

from games.live import installation
from games.live.hub import hub
from games.live.news import CHANNEL, News, pack
from games.rules.events import Entry
from games.selectors.tables import Table
from vatra_service.common import redis


def publish(table: Table, entries: list[Entry]) -> None:
    """Tells every follower of a commit. If this is lost, they catch up from the database within a second."""
    news = News(table, entries)
    if not hub.tell_from_thread(news):  # a worker or a command, which has no event loop
        if settings.REDIS_URL and not installation.name:
            installation.look_up()
        redis.attempt(lambda client: client.publish(CHANNEL, pack(news)))
