import asyncio
import gc
import threading
import weakref
from concurrent.futures import Future, wait

import pytest
import structlog

from vatra_service.api.handoff import Work
from vatra_service.common.queues import Busy, FairQueue, Overdue
from vatra_service.server import periodic, pools, routing, threads
from vatra_service.server.threads import LIMITS, ThreadPool, result_of


def queue_of(room=99, **jobs):
    queue = FairQueue(room)
    for caller, count in jobs.items():
        for _ in range(count):
            queue.put(caller, caller)
    return queue


class Stuck:
    """Jobs that keep their threads until the block ends."""

    def __init__(self, pool, work, jobs=1):
        self._started, self._may_end = threading.Semaphore(0), threading.Event()
        self.futures = [pool.submit(work, self._job) for _ in range(jobs)]

    def _job(self):
        self._started.release()
        return self._may_end.wait(20)

    def __enter__(self):
        assert self._started.acquire(timeout=20)
        return self

    def __exit__(self, *_):
        self._may_end.set()
        wait(self.futures, 20)


def test_callers_take_turns():
    queue = queue_of(a=3, b=2, c=1)

    assert [job for _ in range(6) for job in queue.take(1)] == list("abcaba")
    assert (len(queue), queue.take(1)) == (0, [])


def test_a_flood_gets_only_its_share_of_a_batch():
    assert queue_of(flood=90, racer=1).take(48, most_of_a_caller=8) == ["flood", "racer", *["flood"] * 7]


def test_a_full_queue_refuses_a_hog_and_still_takes_a_callers_only_job_up_to_a_bound():
    queue = queue_of(room=2, hog=2)

    with pytest.raises(Busy):
        queue.put("third", "hog")
    for caller in range(18):
        queue.put("only", str(caller))
    with pytest.raises(Busy):
        queue.put("only", "one too many")


def test_games_reads_go_before_browsing_without_starving_it():
    pool, order = ThreadPool("test", 1), []

    with Stuck(pool, Work.BROWSING):
        jobs = [pool.submit(work, order.append, work.name[0]) for work in [Work.BROWSING] * 4 + [Work.READ] * 9]
    wait(jobs, 20)

    assert "".join(order) == "RRRRBRRRRBRBB"


def test_kinds_of_work_take_turns():
    pool, order = ThreadPool("test", 1), []

    with Stuck(pool, Work.PAGE):
        jobs = [pool.submit(work, order.append, work) for work in [Work.RACE] * 3 + [Work.MOVE, Work.READ]]
    wait(jobs, 20)

    assert order == [Work.RACE, Work.MOVE, Work.READ, Work.RACE, Work.RACE]


@pytest.mark.parametrize(
    ("flood", "method", "path"),
    [
        (Work.SLOW, "POST", "/api/v1/tokens"),
        (Work.SLOW, "POST", "/api/v1/guests"),
        (Work.SLOW, "POST", "/api/v1/players"),
        (Work.SLOW, "POST", "/admin/login/"),
        (Work.READ, "POST", "/api/v1/games"),
        (Work.BROWSING, "GET", "/api/v1/me/stream"),
        (Work.LOCKING, "POST", "/api/v1/tokens"),
    ],
)
def test_a_request_does_not_wait_behind_another_kind_of_work(flood, method, path):
    work = routing.route_of(method, path).work

    with Stuck(pools.pool_for(flood), flood, jobs=9) as stuck:
        assert pools.pool_for(work).submit(work, str, 1).result(20) == "1"
        assert not any(future.done() for future in stuck.futures)


def test_a_job_that_waited_too_long_is_never_started_and_waits_no_more(monkeypatch):
    monkeypatch.setitem(LIMITS, Work.READ, LIMITS[Work.READ]._replace(start_within=0))
    pool, started = ThreadPool("test", 1), []

    with Stuck(pool, Work.READ):
        with pytest.raises(Busy) as refusal:
            asyncio.run(pool.run(Work.READ, started.append, True, caller="ana"))
        assert pool.waiting_of(Work.READ, "ana") == 0
    pool.submit(Work.READ, str).result(20)

    assert (refusal.type, started) == (Busy, [])


@pytest.mark.parametrize(
    ("work", "moves", "looks"),
    [(Work.BROWSING, [True] * 2 + [False], 3), (Work.BROWSING, [True] * 9, 4), (Work.READ, [True], 0)],
)
def test_a_crowd_waits_while_its_queue_moves_but_not_for_ever_and_a_games_read_does_not(
    monkeypatch, work, moves, looks
):
    limits = LIMITS[work]
    monkeypatch.setitem(LIMITS, work, limits._replace(start_within=0.001, in_a_crowd=limits.in_a_crowd and 0.0045))
    left = iter(moves)

    with pytest.raises(Busy):
        asyncio.run(result_of(Future(), work, queue_is_moving=left.__next__))

    assert len(moves) - len(list(left)) == looks


@pytest.mark.parametrize(("seconds", "moving"), [(0.1, True), (2, False)])
def test_only_a_quick_job_shows_that_its_queue_moves(monkeypatch, seconds, moving):
    now, pool = [0], ThreadPool("test", 1)
    monkeypatch.setattr(threads, "monotonic", lambda: now[-1])

    pool.submit(Work.LOCKING, now.append, seconds)
    pool.submit(Work.SLOW, str).result(20)

    assert pool.is_moving(Work.LOCKING) is moving
    now.append(seconds + LIMITS[Work.LOCKING].start_within + 0.1)
    assert not pool.is_moving(Work.LOCKING)


def test_a_job_that_hangs_is_overdue_and_its_late_result_is_not_lost(monkeypatch):
    monkeypatch.setitem(LIMITS, Work.READ, LIMITS[Work.READ]._replace(start_within=0, finish_within=0))
    pool, late = ThreadPool("test", 1), []

    with Stuck(pool, Work.READ) as stuck, pytest.raises(Overdue):
        asyncio.run(result_of(stuck.futures[0], Work.READ, unclaimed=late.append))
    pool.submit(Work.READ, str).result(20)

    assert late == [True]


def test_a_job_that_nobody_waits_for_is_logged_when_it_fails_or_finds_no_room(monkeypatch):
    monkeypatch.setitem(LIMITS, Work.SLOW, LIMITS[Work.SLOW]._replace(room=1))
    pool = ThreadPool("test", 1)

    with structlog.testing.capture_logs() as lines:
        with Stuck(pool, Work.PAGE):
            pool.run_later(Work.SLOW, lambda: 1 / 0)
            pool.run_later(Work.SLOW, print)
            last = pool.submit(Work.SLOW, str, caller="another")
        last.result(20)

    assert [line["event"] for line in lines] == ["job_dropped", "chore_failed"]


def test_a_repeated_job_outlives_an_unexpected_error():
    async def twice():
        outcomes, again = iter([ZeroDivisionError]), asyncio.Event()

        async def job():
            if error := next(outcomes, None):
                raise error
            again.set()

        async with periodic.repeating((job, 0)):
            await asyncio.wait_for(again.wait(), 20)

    with structlog.testing.capture_logs() as lines:
        asyncio.run(twice())

    assert [line["event"] for line in lines] == ["chore_failed"]


@pytest.mark.parametrize("work", list(Work))
def test_a_wait_lets_go_of_its_job_without_the_garbage_collector(work, request):
    async def wait_for_a_job():
        job = Future()
        asyncio.get_running_loop().call_soon(job.set_result, "answer")
        assert await result_of(job, work) == "answer"
        return weakref.ref(job)

    gc.disable()
    request.addfinalizer(gc.enable)

    assert asyncio.run(wait_for_a_job())() is None
