"""A download whose next chunk finds every thread taken."""

import asyncio

import pytest
from django.http import StreamingHttpResponse

from vatra_service.api.handoff import Work
from vatra_service.common.queues import Busy, Overdue
from vatra_service.server import front, pools


def download(monkeypatch, troubles):
    """The bodies that are sent, if the second chunk meets these troubles first."""
    sent = []

    async def run(work, function, *args):
        if sent and troubles:
            raise troubles.pop()
        return function(*args)

    async def send(message):
        sent.append(message["body"])

    monkeypatch.setattr(pools, "run", run)
    monkeypatch.setattr(pools.pool_for(Work.SLOW), "run_later", lambda work, close: None)
    asyncio.run(front._forward(StreamingHttpResponse([b"one", b"two"]), Work.SLOW, send))
    return sent


def test_it_goes_on_when_a_thread_is_free_again(monkeypatch):
    assert download(monkeypatch, [Busy(), Busy()]) == [b"one", b"two", b""]


@pytest.mark.parametrize("troubles", [[Overdue()], [Busy()] * 100], ids=["the chunk was begun", "no thread ever"])
def test_it_fails_and_does_not_skip_a_chunk_or_wait_for_ever(monkeypatch, troubles):
    with pytest.raises(Busy):
        download(monkeypatch, list(troubles))
