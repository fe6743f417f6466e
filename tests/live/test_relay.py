import asyncio

import pytest
from redis.asyncio import Redis

from games.live import news
from games.live.relay import Relay
from games.selectors import snapshots
from tests.support.stack import Stack
from tests.support.tables import Party


@pytest.mark.needs("redis-server")
def test_news_is_not_lost_to_a_connection_that_ended_while_idle(trio, settings):
    told = news.News(snapshots.load(Party.gather(trio).id), [])

    async def tell_twice():
        relay = Relay(receive=print)
        async with Redis.from_url(settings.REDIS_URL) as redis, redis.pubsub() as listener:
            await listener.subscribe(news.CHANNEL)
            messages = (each["data"] async for each in listener.listen() if each["type"] == "message")
            speaking, latest = asyncio.create_task(relay.publish()), []
            for _ in range(2):
                relay.send([told])
                latest.append(await asyncio.wait_for(anext(messages), 10))
                assert await redis.client_kill_filter(_type="normal", skipme=True) == 1
            speaking.cancel()
            return latest

    with Stack() as stack:
        stack.redis()
        settings.REDIS_URL = stack.env["REDIS_URL"]
        assert asyncio.run(tell_twice()) == [news.pack(told)] * 2
