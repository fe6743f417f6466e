import asyncio
import threading

import pytest

from vatra_service.common.batching import Batched, pause
from vatra_service.common.pools import Pool
from vatra_service.server.lanes import BatchLane, Busy, Lane
from vatra_service.server.queues import FairQueue, Priority


def queue_of(*jobs):
    queue = FairQueue()
    for priority, caller, count in jobs:
        for _ in range(count):
            queue.put(caller, priority, caller)
    return queue


def test_the_race_goes_first_then_deadlines_moves_and_bots():
    queue = queue_of(*((priority, priority.name, 1) for priority in reversed(Priority)))

    assert queue.take_a_round() == ["PULSE", "RACE", "DEADLINES", "MOVES", "BOTS", "REST"]


def test_callers_take_turns():
    queue = queue_of((Priority.REST, "a", 3), (Priority.REST, "b", 2), (Priority.REST, "c", 1))

    assert [job for _ in range(6) for job in queue.take_one()] == list("abcaba")
    assert (len(queue), queue.take_one()) == (0, [])


def test_a_flood_gets_a_share_of_a_round_and_starves_nothing():
    queue = queue_of((Priority.RACE, "flood", 400), (Priority.RACE, "racer", 1), (Priority.BOTS, "bot", 1))

    assert queue.take_a_round() == ["flood", "racer", *["flood"] * 7, "bot"]


async def behind_a_stuck_job(lane, *jobs):
    """The results of jobs that were queued while the lane's thread was taken."""
    started, may_end = threading.Event(), threading.Event()
    stuck = asyncio.create_task(lane.run(lambda: started.set() or may_end.wait(20)))
    await asyncio.to_thread(started.wait)
    waiting = [asyncio.create_task(job) for job in jobs]
    await asyncio.sleep(0)
    may_end.set()
    await stuck
    return await asyncio.gather(*waiting, return_exceptions=True)


def test_what_finds_no_room_is_refused_at_once_but_never_a_slam():
    lane = Lane("test", threads=1, start_within=30, finish_within=60, room=2)
    jobs = [lane.run(str, number) for number in range(3)] + [lane.run(str, "slam", priority=Priority.RACE)]

    *taken, refused, slam = asyncio.run(behind_a_stuck_job(lane, *jobs))

    assert (taken, type(refused), slam) == (["0", "1"], Busy, "slam")


def test_neither_bots_nor_a_few_callers_take_everyones_room():
    lane = Lane("test", threads=1, start_within=30, finish_within=60, room=2)
    callers = [(Priority.BOTS, "bots")] * 2 + [(Priority.MOVES, "hog")] * 3 + [(Priority.MOVES, "ana")]

    jobs = [lane.run(str, caller, priority=priority, caller=caller) for priority, caller in callers]
    *taken, refused, last = asyncio.run(behind_a_stuck_job(lane, *jobs))

    assert (taken, type(refused), last) == (["bots", "bots", "hog", "hog"], Busy, "ana")


def test_a_job_that_waited_too_long_is_never_started():
    lane, started, may_end = Lane("test", threads=1, start_within=0.01, finish_within=60), [], threading.Event()

    async def wait_in_vain():
        stuck = asyncio.create_task(lane.run(may_end.wait, 20, priority=Priority.RACE))
        await asyncio.sleep(0)
        with pytest.raises(Busy):
            await lane.run(started.append, True)
        may_end.set()
        await stuck
        await lane.run(str, priority=Priority.RACE)

    asyncio.run(wait_in_vain())

    assert started == []


def test_jobs_that_waited_together_share_a_call(monkeypatch):
    monkeypatch.setattr("vatra_service.server.lanes._STUCK_SECONDS", 60)
    lane, calls = BatchLane("test", start_within=30, finish_within=60, room=9), []

    @Batched
    def halve(numbers):
        calls.append(numbers)
        return [ValueError() if number % 2 else number // 2 for number in numbers]

    jobs = [lane.run(halve, number, priority=Priority.MOVES) for number in (2, 3, 4)]
    one, odd, two = asyncio.run(behind_a_stuck_job(lane, *jobs))

    assert (calls, one, type(odd), two) == ([[2, 3, 4]], 1, ValueError, 2)


@pytest.mark.parametrize("wait", [lambda event: event.wait(20), lambda event: pause(0.01)], ids=["stuck", "pausing"])
def test_a_job_that_waits_holds_up_no_later_one(wait):
    lane, started, other_ran = BatchLane("test", 30, 60, room=9), threading.Event(), threading.Event()

    def until_the_other_has_run():
        started.set()
        for _ in range(2000):
            if wait(other_ran) is False or other_ran.is_set():
                break
        return other_ran.is_set()

    async def both():
        first = asyncio.create_task(lane.run(until_the_other_has_run))
        await asyncio.to_thread(started.wait)
        await lane.run(other_ran.set)
        return await first

    assert asyncio.run(both())


def test_a_job_that_waited_too_long_for_a_connection_is_never_started():
    pool, done = Pool(1), []
    lane = Lane("short of connections", threads=1, start_within=0.01, finish_within=20, pool=pool)

    async def ask():
        taken = pool._idle.get()
        asking = asyncio.ensure_future(lane.run(done.append, "late"))
        await asyncio.sleep(0.05)
        pool._idle.put(taken)
        with pytest.raises(Busy):
            await asking
        lane.start_within = 10
        await lane.run(done.append, "in time")

    asyncio.run(ask())
    assert done == ["in time"]
