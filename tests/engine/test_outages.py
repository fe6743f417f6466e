"""No wait ends while a web process may hold a move that came in time, or could not take one."""

import pytest

from games import engine, tasks
from games.engine import jobs
from games.fairness import handovers, heartbeats
from games.fairness.heartbeats import Gap, Heartbeat
from games.models import Game, Outage, WebProcess
from games.timers import checks
from games.timers.scheduler import Wakeup
from tests.engine.scenes import CLOSES_MS, DEADLINE_MS, TURN_MS, dealt_sets, event_types, fired, pass_a_card, queued
from tests.support.tables import Party
from vatra_service.common.clock import to_ms


@pytest.fixture
def party(trio):
    return Party.gather(trio).start()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(jobs, "VERDICT_PATIENCE_SECONDS", 0)


def deadline():
    return to_ms(Game.objects.get().deadline)


def passes(party):
    return party.view()["hand"]["passes"]


def another_process(clock):
    pulse = Heartbeat()
    pulse.beat(clock.ms, {})
    return pulse


def reactions(view, field):
    return {reaction["seat"]: reaction[field] for reaction in view["results"][-1]["reactions"]}


def test_celery_applies_a_deadline_while_the_web_is_up(party, clock):
    clock.advance(TURN_MS)
    tasks.sweep_now()

    assert passes(party) == 1


@pytest.mark.parametrize("gap_ms", [2, 500, 3001, 600_000])
def test_no_deadline_is_applied_that_the_web_has_not_passed(party, clock, gap_ms):
    clock.advance(TURN_MS - 1)
    version = Game.objects.get().version

    clock.silence(gap_ms)
    tasks.sweep_now()
    checks.sweep()

    assert Game.objects.get().version == version


def test_bots_do_not_play_on_while_the_web_is_away(api, clock):
    party = Party.gather([api.guest()], bots=["easy", "hard"]).start()
    version = Game.objects.get().version

    clock.silence(5000)
    tasks.wake_now([Wakeup(party.id, 0)])

    assert Game.objects.get().version == version


@pytest.mark.parametrize("gap_ms", [1, 500, 3001, 600_000])
def test_a_wait_that_ran_out_in_an_outage_however_short_starts_again_in_full(party, clock, gap_ms):
    clock.advance(TURN_MS - 1)
    clock.outage(gap_ms)
    tasks.sweep_now()

    assert deadline() == clock.ms + TURN_MS
    clock.run(TURN_MS - 1)
    assert passes(party) == 0
    clock.run(1)
    assert passes(party) == 1


def test_the_first_move_after_an_outage_is_in_time(party, clock):
    clock.outage(TURN_MS + 5000)

    assert pass_a_card(party).ok["hand"]["passes"] == 1
    assert party.events()[-1]["auto"] is False


@pytest.mark.parametrize(("left_ms", "timeouts"), [(1999, 0), (2000, 1)])
def test_a_turn_keeps_its_deadline_if_there_was_time_to_repeat_a_move(party, clock, left_ms, timeouts):
    clock.outage(TURN_MS - left_ms)

    clock.run(left_ms)

    assert passes(party) == timeouts


@pytest.mark.parametrize(("cause", "its_own", "timeouts"), [("overload", True, 0), ("fault", False, 1)])
def test_a_move_that_was_turned_away_stops_its_own_games_clock_only(party, clock, cause, its_own, timeouts):
    clock.advance(TURN_MS - 100)
    clock.beat(gaps=[Gap(clock.ms - 1, clock.ms, Outage.Cause(cause), party.id if its_own else "another")])

    clock.run(100)

    assert passes(party) == timeouts


def test_an_outage_of_a_player_is_one_of_their_game(party, clock):
    clock.advance(TURN_MS - 100)
    clock.beat(gaps=[Gap(clock.ms - 1, clock.ms, Outage.Cause.FAULT, party.people[1].player["id"])])

    clock.run(100)

    assert passes(party) == 0


def test_a_move_after_a_deadline_that_is_not_vouched_for_waits_and_changes_nothing(party, clock, impatient):
    clock.silence(TURN_MS + 10)

    assert (pass_a_card(party).refusal, passes(party)) == ("unavailable", 0)
    assert party.do(0, "leave").status == 204


def test_a_slam_that_a_process_holds_counts_however_long_it_waits(trio, clock):
    party, slam = fired(trio)
    arrived_at = clock.ms + DEADLINE_MS
    clock.advance(400)
    party.do(1, "slam", slam).ok

    clock.advance(60_000, held={party.id: arrived_at})
    checks.sweep()
    view = queued(trio[2], since=arrived_at).post(f"{party.path}/slam", slam).ok

    assert reactions(view, "ms") == {1: 400, 2: DEADLINE_MS}


def test_no_late_slam_and_no_other_games_holds_a_window_open(trio, clock):
    party, _ = fired(trio)
    fired_at = clock.ms

    clock.advance(CLOSES_MS, held={party.id: fired_at + DEADLINE_MS + 1, "another": fired_at})
    checks.sweep()

    assert party.view()["results"][0]["reason"] == "missed"


def test_a_window_waits_for_every_process(trio, clock):
    party, _ = fired(trio)
    other = another_process(clock)
    for _ in range(2):
        clock.advance(DEADLINE_MS // 2)
        other.beat(clock.ms, {})

    clock.run(500)
    assert party.view()["phase"] == "reacting"
    other.beat(clock.ms, {})
    checks.sweep()
    assert party.view()["phase"] == "naming"


@pytest.mark.parametrize("gap_ms", [1, DEADLINE_MS + 1, 60_000])
def test_a_race_stays_open_for_a_full_window_after_any_outage(trio, clock, gap_ms):
    party, slam = fired(trio)
    clock.advance(100)
    clock.outage(gap_ms)

    clock.run(DEADLINE_MS)

    assert party.do(1, "slam", slam).ok["hand"]["fire"]["slammed"] == [1]
    clock.run(2 * CLOSES_MS)
    assert party.view()["results"][0]["loser"] == 2


def test_overload_holds_no_race_open_as_slams_are_never_shed(trio, clock):
    party, _ = fired(trio)
    clock.advance(DEADLINE_MS)
    clock.beat(gaps=[Gap(clock.ms - 1000, clock.ms, Outage.Cause.OVERLOAD, party.id)])

    clock.run(CLOSES_MS - DEADLINE_MS)

    assert party.view()["phase"] == "naming"


@pytest.mark.parametrize("first", [1, 2])
def test_the_slower_report_loses_after_a_restart_whoever_repeats_first(trio, clock, first):
    party, slam = fired(trio)
    clock.outage(2000)

    for seat in (first, 3 - first):
        clock.advance(400)
        view = party.do(seat, "slam", slam | {"reaction_ms": {1: 300, 2: 900}[seat]}).ok

    assert (reactions(view, "ms"), reactions(view, "server_delay_ms")) == ({1: 300, 2: 900}, {1: 2000, 2: 2000})
    assert trio[0].get(f"{party.path}/hands").ok["results"][0]["result"] == view["results"][0]


def test_slams_without_reports_that_a_restart_held_up_void_the_hand(trio, clock):
    party, slam = fired(trio)
    clock.outage(2000)

    for seat in (1, 2):
        clock.advance(100)
        party.do(seat, "slam", slam).ok

    assert (party.events()[-1]["reason"], party.view()["results"]) == ("outage", [])
    (hand,) = trio[0].get(f"{party.path}/hands").ok["results"]
    assert (hand["result"], hand["void_reason"]) == (None, "outage")


def test_the_last_slam_is_stored_and_its_verdict_waits_for_what_a_silent_process_knows(trio, clock, impatient):
    party, slam = fired(trio)
    other = another_process(clock)
    clock.advance(900)
    party.do(2, "slam", slam).ok
    clock.advance(100)
    handovers.note(slam["fire_id"], {1: 0})
    unsaved = handovers.unsaved.pop()
    clock.advance(300)

    assert party.do(1, "slam", slam).ok["hand"]["fire"]["slammed"] == [2, 1]
    assert party.view()["phase"] == "reacting"
    handovers.unsaved.append(unsaved)
    other.beat(clock.ms, {})
    clock.run(1000)

    assert reactions(party.view(), "ms") == {1: 300, 2: 900}


@pytest.mark.parametrize(
    ("late_ms", "events"), [(200, ["hand_ended", "punishment_started"]), (900, ["clock_restarted"])]
)
def test_a_racer_who_was_told_late_has_a_whole_window(trio, clock, late_ms, events):
    party, slam = fired(trio)
    clock.advance(late_ms)
    handovers.note(slam["fire_id"], {1: 0})

    clock.run(DEADLINE_MS)
    assert party.view()["phase"] == "reacting"
    clock.advance(1)
    checks.sweep()

    assert event_types(party, after=party.view()["seq"] - len(events)) == events


@pytest.mark.parametrize(("asks_at", "forgiven"), [(-5, 1500), (1000, 500), (1500, 0)])
def test_a_poll_is_forgiven_its_wait_in_the_server_and_not_the_time_before_it_came(trio, clock, asks_at, forgiven):
    party, slam = fired(trio)
    poller = queued(trio[1], since=clock.ms + asks_at)
    clock.advance(900)
    party.do(2, "slam", slam).ok
    clock.advance(600)

    poller.get(f"{party.path}/events").ok
    clock.advance(10)
    party.events(seat=1)  # a later, quicker read takes nothing back
    clock.advance(290)

    assert reactions(party.do(1, "slam", slam).ok, "server_delay_ms") == {1: forgiven, 2: 0}


def test_a_racer_without_a_report_who_was_still_reconnecting_does_not_lose(trio, clock):
    party = dealt_sets(trio)
    clock.outage(2000)
    clock.advance(50)
    party.do(0, "fire").ok
    clock.advance(900)
    party.slam(2).ok
    clock.advance(600)

    party.events(seat=1)
    clock.advance(300)
    party.slam(1).ok

    assert party.events()[-1]["reason"] == "outage"


@pytest.mark.parametrize(("overdue_ms", "timeouts"), [(2999, 0), (3000, 1)])
def test_a_web_process_applies_what_a_living_worker_has_left_for_seconds(party, clock, overdue_ms, timeouts):
    clock.advance(TURN_MS + overdue_ms)

    checks.sweep_up_after_celery()

    assert passes(party) == timeouts


def test_a_process_that_vanishes_is_an_outage_and_then_leaves_misses_in_doubt_for_a_while(trio, clock):
    clock.beat()
    another_process(clock)
    survivor = another_process(clock)
    for _ in range(4):
        clock.advance(1000)
        survivor.beat(clock.ms, {})
        survivor.retire_silent_processes()
    WebProcess.objects.filter(pk=survivor.id).delete()
    assert list(Outage.objects.values_list("cause", flat=True)) == ["lost"]

    soon, _ = fired(trio)
    clock.run(20_000)
    later, _ = fired(trio)
    clock.run(CLOSES_MS)

    assert [event["reason"] for event in soon.events() if event["type"] == "hand_voided"] == ["outage"]
    assert later.view()["results"][0]["reason"] == "missed"


def test_a_gap_that_all_processes_shared_retires_none(db, clock):
    first, _ = another_process(clock), another_process(clock)
    clock.ms += 4000

    first.beat(clock.ms, {})
    first.retire_silent_processes()

    assert (WebProcess.objects.count(), list(Outage.objects.values_list("cause", flat=True))) == (2, ["fault"])


def test_an_outage_ends_when_the_next_process_started(db, clock):
    began = clock.ms
    another_process(clock)
    clock.ms += 1500
    successor = another_process(clock)
    for _ in range(2):
        clock.ms += 1000
        successor.beat(clock.ms, {})
        successor.retire_silent_processes()

    outage = Outage.objects.get()
    assert (outage.cause, to_ms(outage.began_at), to_ms(outage.ended_at)) == ("fault", began, began + 1500)


def test_a_clock_that_steps_voids_races_and_starts_turns_again(trio, clock):
    (racing, _), passing = fired(trio), Party.gather(trio).start()
    pulse = another_process(clock)
    clock.ms -= 600_000

    pulse.note_clock_step(-600_000)

    assert racing.events()[-1]["reason"] == "outage"
    assert to_ms(Game.objects.get(pk=passing.id).deadline) == clock.ms + TURN_MS


def test_a_beat_from_the_future_vouches_for_nothing(trio, clock, impatient):
    party, slam = fired(trio)
    clock.advance(1900)
    party.do(1, "slam", slam).ok
    clock.silence(-1500)

    party.do(2, "slam", slam).ok

    assert engine.run(engine.Command(party.id, engine.CheckTimers())).state.phase == "reacting"


@pytest.mark.parametrize(("later_ms", "alive"), [(3000, True), (3001, False), (-600_000, False)])
def test_the_sweep_keeps_celerys_heartbeat(db, clock, later_ms, alive):
    assert not heartbeats.celery_is_alive()
    tasks.sweep_now()

    clock.ms += later_ms

    assert heartbeats.celery_is_alive() is alive
