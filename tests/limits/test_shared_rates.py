"""Rates and stream slots with a real Redis: shared with another process, and never in the way of a move."""

import signal
import threading
import time

import pytest
from redis import Redis
from redis.connection import AbstractConnection

from games.live import stream_slots
from players import rates
from tests.limits.test_rates import HERE, WRONG_CODE, sign_in, use_up
from tests.support.stack import Stack, wait_until
from tests.support.tables import Party
from vatra_service.api.problems import Problem
from vatra_service.common import redis
from vatra_service.common.rates import RateExceeded, share, windows

pytestmark = pytest.mark.needs("redis-server")

BACKGROUND = {"redis", "rates", "metrics"}


@pytest.fixture
def services(settings, monkeypatch):
    monkeypatch.setattr(redis._Breaker, "healthy", True)
    monkeypatch.setattr(redis._Breaker, "resting_until", 0.0)
    with Stack() as stack:
        stack.redis()
        settings.REDIS_URL, settings.REDIS_TIMEOUT_SECONDS = stack.env["REDIS_URL"], 20
        yield stack
        stack.send_signal("redis", signal.SIGCONT)
        settings.REDIS_URL = None
        redis._background().join()


@pytest.fixture
def senders(monkeypatch):
    """The name of the thread that sent each command to Redis."""
    names, send = [], AbstractConnection.send_packed_command

    def recording(*arguments, **options):
        names.append(threading.current_thread().name)
        return send(*arguments, **options)

    monkeypatch.setattr(AbstractConnection, "send_packed_command", recording)
    return names


def total_in_redis(services, rate):
    with Redis.from_url(services.env["REDIS_URL"]) as client:
        return sum(int(client.get(key)) for key in client.keys(f"vatra:rate:{rate.name}:*"))


def is_used_up(rate, who):
    try:
        rate.check(who)
    except RateExceeded:
        return True
    return False


def test_with_redis_frozen_passes_and_right_codes_send_it_nothing_and_are_counted_later(trio, services, senders):
    services.send_signal("redis", signal.SIGSTOP)
    windows.clear()

    party = Party.gather(trio).deal("QS QH QD QC / AS AH AD AC / KS KH KD KC")
    party.do(0, "pass", {"card": "QS"}).ok
    trio[1].post("/games/join", {"code": trio[0].post("/games").ok["code"]}).ok

    wait_until(lambda: "rates" in senders)
    assert set(senders) <= BACKGROUND
    counted = sum(window.count for key, window in windows.items() if ":calls_by_player:" in key)
    services.send_signal("redis", signal.SIGCONT)
    assert wait_until(lambda: total_in_redis(services, rates.CALLS_BY_PLAYER) == counted > 0)


def test_with_redis_frozen_a_rate_still_refuses(services):
    services.send_signal("redis", signal.SIGSTOP)
    use_up(rates.CALLS_BY_PLAYER, "ana")

    with pytest.raises(RateExceeded):
        rates.CALLS_BY_PLAYER.take("ana")


def test_two_processes_share_a_count(services):
    rate = rates.GUESTS_OF_A_TABLE
    script = (
        "from players.rates import GUESTS_OF_A_TABLE as rate; from vatra_service.common import rates;"
        "rate.charge('table', rate.most - 1); rates.share()"
    )
    services.manage("shell", "--command", script, check=True)
    assert total_in_redis(services, rate) == rate.most - 1

    rate.take("table")

    wait_until(lambda: is_used_up(rate, "table"))
    assert total_in_redis(services, rate) == rate.most
    assert not is_used_up(rate, "another table")


def test_a_window_in_redis_is_cut_to_its_length_after_the_clock_is_set_back(services):
    rate = rates.WRONG_PASSWORDS
    use_up(rate, "ana")
    (key,) = windows
    redis.attempt(lambda client: client.expire(key, rate.seconds + 3600))  # as Redis sees it then

    with pytest.raises(RateExceeded) as refused:
        rate.take("ana")

    assert refused.value.wait_seconds == rate.seconds


def test_more_callers_than_fit_in_one_command_are_all_shared(services):
    for number in range(2500):
        rates.CALLS_BY_PLAYER.take(str(number))

    share()

    assert wait_until(lambda: total_in_redis(services, rates.CALLS_BY_PLAYER) == 2500)


def test_a_restart_gives_no_more_guesses_at_a_password(api, services):
    api.register("ana")
    use_up(rates.WRONG_PASSWORDS, f"{HERE} ana")
    windows.clear()

    assert sign_in(api).refusal == "throttled"


def test_after_a_restart_the_first_wrong_code_is_refused_and_then_right_ones_are(api, services):
    code = api.register("ana").post("/games").ok["code"]
    use_up(rates.WRONG_CODES_BY_ADDRESS, HERE)
    windows.clear()

    assert [api.get(f"/invitations/{guess}").refusal for guess in (WRONG_CODE, code)] == ["throttled"] * 2


def test_only_the_first_request_of_an_outage_waits_and_the_others_are_counted_later(services, settings, senders):
    settings.REDIS_TIMEOUT_SECONDS, rate, me = 0.3, rates.WRONG_PASSWORDS, threading.current_thread().name
    services.send_signal("redis", signal.SIGSTOP)
    stream_slots.acquire("ana", most=2)
    assert me in senders
    senders.clear()

    redis._Breaker.resting_until = time.monotonic()  # the rest after the failure is over
    stream_slots.acquire("ana", most=2)
    use_up(rate, "ana")

    assert me not in senders
    assert is_used_up(rate, "ana")
    services.send_signal("redis", signal.SIGCONT)
    assert wait_until(lambda: total_in_redis(services, rate) == rate.most)


def test_with_redis_frozen_slots_are_renewed_and_released_in_the_background(services, senders):
    kept, released = (stream_slots.acquire("ana", most=2) for _ in range(2))
    services.send_signal("redis", signal.SIGSTOP)
    senders.clear()

    stream_slots.renew_all()
    stream_slots.release(released)

    assert set(senders) <= BACKGROUND
    services.send_signal("redis", signal.SIGCONT)
    redis._background().join()
    assert redis.attempt(lambda client: client.zrange(kept.key, 0, -1)) == [kept.id.encode()]


def test_a_released_slot_is_free_before_the_background_thread_gets_to_it(services):
    slot, go_on = stream_slots.acquire("ana", most=1), threading.Event()
    redis.later(lambda _: go_on.wait(20))

    stream_slots.release(slot)

    assert stream_slots.acquire("ana", most=1)
    go_on.set()


def test_a_killed_processes_slot_counts_but_not_for_an_hour_after_the_clock_is_set_back(services, clock):
    stream_slots.acquire("ana", most=1)
    stream_slots.held.clear()
    with pytest.raises(Problem):
        stream_slots.acquire("ana", most=1)

    clock.ms -= 3_600_000

    assert stream_slots.acquire("ana", most=1)
