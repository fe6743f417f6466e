import asyncio
from unittest.mock import Mock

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


@pytest.mark.needs("redis-server")
@pytest.mark.parametrize(("others", "queued"), [(0, 0), (1, 1)])
def test_a_process_spares_its_news_only_while_no_other_listens(trio, settings, monkeypatch, others, queued):
    monkeypatch.setattr("games.live.relay._ALONE_SECONDS", 3600)
    told = news.News(snapshots.load(Party.gather(trio).id), [])

    async def queued_after_the_first():
        relay, *rest = [Relay(receive=print) for _ in range(1 + others)]
        tasks = [asyncio.create_task(each.subscribe()) for each in (relay, *rest)]
        while not all(each._is_subscribed for each in (relay, *rest)):
            await asyncio.sleep(0)
        relay.send([told])
        relay._waiting.wait = Mock(side_effect=[asyncio.sleep(0), InterruptedError])  # one round of publishing
        with pytest.raises(InterruptedError):
            await relay.publish()
        relay.send([told])
        for task in tasks:
            task.cancel()
        return len(relay._unsent)

    with Stack() as stack:
        stack.redis()
        settings.REDIS_URL = stack.env["REDIS_URL"]
        assert asyncio.run(asyncio.wait_for(queued_after_the_first(), 20)) == queued
