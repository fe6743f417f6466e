"""A racer does not pay for any time in which their stream waits for the server."""

import asyncio
from unittest.mock import Mock

import pytest
from django.db import OperationalError

from games.fairness import handovers
from games.live import followers, following, subscriptions
from games.live.hub import hub
from games.selectors import snapshots
from games.timers import heartbeat_loop
from tests.support.api import PASSWORD, Api
from tests.support.following import KEEP_ALIVE, announce, opened
from vatra_service.api.handoff import Work
from vatra_service.common.clock import now
from vatra_service.common.queues import Busy
from vatra_service.server.availability import Availability
from vatra_service.server.front import Front

SETS = "QS QH QD QC / AS AH AD AC / KS KH KD KC"


class Database:
    """Answers the followers' queries only when it is told to."""

    def __init__(self, run):
        self._run, self._waiting, self._query = run, [], followers.query

    def query(self, function, *arguments):
        if function.__name__ not in ("stored_events", "require_valid"):
            return self._query(function, *arguments)
        self._waiting.append((asked := hub.loop.create_future(), function, arguments))
        return asked

    def answer(self, error=None):
        self.settle()
        asked, function, arguments = self._waiting.pop(0)
        asked.set_exception(error) if error else asked.set_result(function(*arguments))
        self.settle()

    def settle(self):
        for _ in range(10):
            self._run(asyncio.sleep(0))


@pytest.fixture
def database(run, party, monkeypatch):
    party.deal(SETS)
    database = Database(run)
    for module in (followers, subscriptions):
        monkeypatch.setattr(module, "query", database.query)
    return database


@pytest.fixture
def read(run, party):
    """Follows the game as a client that takes each frame at once. Returns the frames so far."""
    tasks = []

    def read(seat):
        frames, stream = [], opened(f"{party.path}/stream", party.people[seat])

        async def take_all():
            async for frame in stream.rest():
                frames.append(frame)

        tasks.append(hub.loop.create_task(take_all()))
        run(asyncio.sleep(0))
        return frames

    yield read
    for task in tasks:
        task.cancel()
    run(asyncio.wait(tasks))


def handed():
    return [([*row["asked_at"]], row["at"]) for row in handovers.unsaved]


def has_the_fire(frames):
    return any(b'"fire_called"' in frame for frame in frames)


def test_a_fire_that_needs_a_second_read_is_handed_over_after_it(run, party, read, database, clock):
    racer = read(1)
    party.do(0, "pass", {"card": "QS"}).ok
    run(hub.catch_up())
    seq = party.do(2, "fire").ok["seq"]
    run(hub.catch_up())
    party.do(0, "slam", {"fire_id": party.view()["hand"]["fire"]["id"]}).ok
    announce(party, seq)

    database.answer()
    assert (has_the_fire(racer), handed()) == (False, [])
    clock.advance(500)
    database.answer()
    assert (has_the_fire(racer), handed()) == (True, [([1], now())])


@pytest.mark.parametrize("error", [Busy(), OperationalError()], ids=["overload", "fault"])
def test_a_read_that_fails_hands_nothing_over(run, party, read, database, clock, monkeypatch, error):
    racer, rested = read(1), asyncio.Event()
    monkeypatch.setattr(subscriptions, "asyncio", Mock(sleep=lambda seconds: rested.wait()))
    party.do(0, "fire").ok
    run(hub.catch_up())

    database.answer(error)
    assert (racer, handed()) == ([], [])
    clock.advance(1000)
    rested.set()
    database.answer()
    assert (has_the_fire(racer), handed()) == (True, [([1], now())])


def test_a_racer_whose_token_is_checked_again_is_forgiven_that_and_the_others_are_not(
    api, party, read, database, clock
):
    seq, checked, other = party.view()["seq"], read(1), read(2)
    credentials = {"username": party.people[1].player["username"], "password": PASSWORD}
    Api(api.send, **api.post("/tokens", credentials).ok).delete("/tokens/current").ok
    party.do(0, "fire").ok
    announce(party, seq)
    database.settle()

    assert (has_the_fire(checked), has_the_fire(other), handed()) == (False, True, [([2], now())])
    clock.advance(500)  # whose heartbeat stores that handover
    database.answer()
    assert (has_the_fire(checked), handed()) == (True, [([1], now())])


def test_a_read_of_what_followed_the_fire_forgives_nothing(run, party, read, database, clock):
    racer = read(1)
    fire_id = party.do(0, "fire").ok["hand"]["fire"]["id"]
    run(hub.catch_up())
    party.do(2, "slam", {"fire_id": fire_id}).ok
    run(hub.catch_up())

    database.answer()

    assert (has_the_fire(racer), handed()) == (True, [([1], now())])


def test_a_client_that_reads_slowly_is_forgiven_nothing(run, party, listen, database):
    racer = listen(party.people[1])
    assert racer.after(hub.review_followers) == KEEP_ALIVE

    party.do(0, "fire").ok
    run(hub.catch_up())
    database.settle()

    assert handed() == [([1], now())]


@pytest.mark.parametrize("path", ["{game}/stream", "/me/stream"])
def test_a_racer_who_joins_the_hub_just_after_the_fire_is_forgiven_their_read(run, party, read, database, clock, path):
    read(2)
    racer = opened(path.format(game=party.path), party.people[1]).rest()
    party.do(0, "fire").ok
    run(hub.catch_up())
    database.answer()
    frame = hub.loop.create_task(anext(racer))
    database.settle()
    clock.advance(500)

    database.answer()

    run(racer.aclose())
    assert (has_the_fire([frame.result()]), handed()) == (True, [([1], now())])


@pytest.mark.parametrize("fire_comes", ["before its end", "during its last read"])
def test_a_poll_that_runs_out_still_brings_the_fire(run, party, database, clock, monkeypatch, fire_comes):
    reading, read, seq = asyncio.Event(), asyncio.Event(), party.view()["seq"]

    async def last_read(function, *arguments):
        reading.set()
        await read.wait()
        raise Busy

    monkeypatch.setattr(following, "query", last_read)
    poll = opened(f"{party.path}/events?after={seq}&wait=0.01", party.people[1])
    party.do(0, "fire").ok
    fired, waiting = snapshots.load(party.id), hub.loop.create_task(poll.wait())
    if fire_comes == "during its last read":
        run(reading.wait())
    hub.loop.call_soon(hub.receive_from_database, [fired])
    run(reading.wait())
    read.set()
    database.settle()
    assert (waiting.done(), handed()) == (False, [])
    clock.advance(500)

    database.answer()

    assert (has_the_fire([poll.content]), handed()) == (True, [([1], now())])


def test_a_poll_ends_though_its_fire_cannot_be_read(run, party, database, monkeypatch):
    monkeypatch.setattr(following, "_OVERTIME_SECONDS", 0.01)
    poll = opened(f"{party.path}/events?after={party.view()['seq']}&wait=0.01", party.people[1])
    party.do(0, "fire").ok
    fired, waiting = snapshots.load(party.id), hub.loop.create_task(poll.wait())
    hub.loop.call_soon(hub.receive_from_database, [fired])

    run(waiting)

    assert (has_the_fire([poll.content]), hub.untold_races()) == (False, [])


@pytest.mark.parametrize("path", ["{game}/stream", "/me/stream", "{game}/events?after={seq}&wait=30"])
def test_a_racer_is_sent_the_fire_before_any_spectator(run, party, database, path):
    seq, order, gone = party.view()["seq"], [], asyncio.Event()

    async def receive():
        await gone.wait()
        return {"type": "http.disconnect"}

    def serve(name, response):
        async def send(message):
            if has_the_fire([message.get("body", b"")]):
                order.append(name)

        return hub.loop.create_task(Front(Mock(), [])._send(response, Work.READ, {"method": "GET"}, receive, send))

    served = [serve("spectator", opened(f"{party.path}/stream"))]
    served.append(serve("racer", opened(path.format(game=party.path, seq=seq), party.people[1])))
    database.settle()
    party.do(0, "fire").ok

    announce(party, seq)

    database.settle()
    gone.set()
    run(asyncio.wait(served))
    database.settle()
    assert order == ["racer", "spectator"]


def held_by_the_next_beat(run, monkeypatch):
    """Which games' deadlines a heartbeat would hold."""
    done, beat = asyncio.Future(loop=hub.loop), Mock(return_value=[])
    done.set_result([])
    monkeypatch.setattr(heartbeat_loop, "availability", Availability())
    monkeypatch.setattr(heartbeat_loop, "writer", Mock(call=lambda job: (job(), done)[1]))
    monkeypatch.setattr(heartbeat_loop.HeartbeatLoop, "_beat", beat)
    run(heartbeat_loop.HeartbeatLoop().tick())
    return list(beat.call_args.args[1])


@pytest.mark.parametrize("ended_by", ["the answer", "the verdict"])
def test_the_window_stays_open_while_a_racer_waits_for_the_fire(run, party, read, database, monkeypatch, ended_by):
    read(1)
    fire_id = party.do(0, "fire").ok["hand"]["fire"]["id"]
    run(hub.catch_up())
    database.settle()
    assert held_by_the_next_beat(run, monkeypatch) == [party.id]

    if ended_by == "the answer":
        database.answer()
    else:
        for seat in (1, 2):
            party.do(seat, "slam", {"fire_id": fire_id}).ok
        run(hub.catch_up())

    assert held_by_the_next_beat(run, monkeypatch) == []
