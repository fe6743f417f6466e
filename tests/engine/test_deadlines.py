import pytest

from games.models import Game
from games.selectors import snapshots
from games.timers import checks
from tests.engine.scenes import (
    CLOSES_MS,
    DEADLINE_MS,
    TURN_MS,
    elapsed,
    event_types,
    fired,
    pass_a_card,
    queued,
    turn,
)
from tests.support.tables import Party
from tests.support.time import next_look
from vatra_service.common.clock import to_ms

HOUR_MS = 3_600_000


def test_the_server_passes_for_a_player_at_the_deadline_and_not_before(trio, clock):
    party = Party.gather(trio).start()
    before = party.view()

    clock.run(TURN_MS - 1)
    assert party.view()["seq"] == before["seq"]
    clock.run(1)

    (passed,) = party.events(after=before["seq"])
    assert (passed["type"], passed["from"], passed["auto"]) == ("card_passed", before["hand"]["turn"], True)
    assert to_ms(Game.objects.get().deadline) == clock.ms + TURN_MS


def test_a_late_timer_costs_only_the_awaited_player_a_turn(trio, clock):
    party = Party.gather(trio).start()

    clock.advance(5 * TURN_MS)
    checks.sweep()

    assert party.view()["hand"]["passes"] == 1


def test_timeouts_finish_a_punishment_that_nobody_attends(trio, clock):
    party, _ = fired(trio)

    clock.run(CLOSES_MS + TURN_MS)
    assert party.view()["phase"] == "revealing"
    clock.run(TURN_MS)

    assert party.view()["phase"] == "finished"
    assert next_look(after=0) is None


def put_on_autopilot(party, clock):
    """Lets the starter time out three times, and returns their seat once the turn is theirs again."""
    seat, _ = turn(party)
    for _ in range(3):
        assert not party.view()["seats"][seat]["autopilot"]
        clock.run(TURN_MS)
        pass_a_card(party).ok
        pass_a_card(party).ok
    assert party.view()["seats"][seat]["autopilot"]
    return seat


def test_after_three_timeouts_a_seat_moves_at_a_bots_pace(trio, clock):
    party = Party.gather(trio, bot_delay_ms=1000).start()
    put_on_autopilot(party, clock)

    clock.run(749)
    assert party.view()["hand"]["passes"] == 9
    clock.run(501)
    assert party.view()["hand"]["passes"] == 10


def test_resuming_calls_off_the_autopilots_move(trio, clock):
    party = Party.gather(trio).start()
    seat = put_on_autopilot(party, clock)

    resumed = party.do(seat, "resume").ok
    clock.run(TURN_MS - 1)

    assert not resumed["seats"][seat]["autopilot"]
    assert party.view()["seq"] == resumed["seq"]


def test_a_table_that_everyone_has_walked_away_from_is_abandoned(trio, clock):
    party = Party.gather(trio).start()

    clock.run(9 * TURN_MS)

    assert party.events()[-1]["reason"] == "abandoned"


def test_a_due_deadline_is_applied_before_a_command_and_stands_when_that_is_refused(trio, clock):
    party = Party.gather(trio).start()
    seq = party.view()["seq"]
    clock.advance(TURN_MS)

    assert pass_a_card(party).refusal == "not_your_turn"
    assert [event["auto"] for event in party.events(after=seq)] == [True]


def test_a_command_may_succeed_because_a_deadline_was_applied_first(trio, clock):
    party = Party.gather(trio).start()
    following = (turn(party)[0] + 1) % 3
    card = party.view(following)["you"]["cards"][0]
    clock.advance(TURN_MS)

    assert party.do(following, "pass", {"card": card}).ok["hand"]["passes"] == 2


def test_a_pass_that_arrived_in_time_beats_a_timeout_not_yet_applied(trio, clock):
    party = Party.gather(trio).start()
    seat, cards = turn(party)
    in_time = queued(trio[seat], since=clock.ms + TURN_MS - 1)
    clock.advance(TURN_MS + 100)

    in_time.post(f"{party.path}/pass", {"card": cards[0]}).ok

    assert party.events()[-1]["auto"] is False


def test_the_window_closes_just_after_its_deadline(trio, clock):
    party, slam = fired(trio)
    game = Game.objects.get()
    assert (to_ms(game.deadline), to_ms(game.due_at)) == (clock.ms + DEADLINE_MS, clock.ms + CLOSES_MS)
    party.do(1, "slam", slam).ok

    clock.run(CLOSES_MS - 1)
    assert party.view()["phase"] == "reacting"
    clock.run(1)

    (result,) = party.view()["results"]
    assert (result["loser"], result["reason"]) == (2, "missed")


def test_a_slam_that_arrived_in_time_lands_after_queueing_and_is_timed_by_its_arrival(trio, clock):
    party, slam = fired(trio)
    early, last_moment = queued(trio[1], since=clock.ms + 400), queued(trio[2], since=clock.ms + DEADLINE_MS)
    clock.run(CLOSES_MS - 1)

    last_moment.post(f"{party.path}/slam", slam).ok
    view = early.post(f"{party.path}/slam", slam).ok

    assert elapsed(view) == {1: 400, 2: DEADLINE_MS}
    assert view["results"][0]["loser"] == 2


@pytest.mark.parametrize("after_ms", [DEADLINE_MS + 1, CLOSES_MS])
def test_a_late_slam_is_refused(trio, clock, after_ms):
    party, slam = fired(trio)
    clock.advance(after_ms)

    assert party.do(1, "slam", slam).refusal == "wrong_phase"
    assert (party.view()["phase"], party.view()["hand"]["fire"]["slammed"]) == ("naming", [])


def test_the_next_hand_is_dealt_when_the_pause_ends(trio, clock):
    party, _ = fired(trio, losses_to_end=2, pause_seconds=4)
    seq = party.play_until("paused")["seq"]

    clock.run(3999)
    assert event_types(party, after=seq) == []
    clock.run(1)
    assert event_types(party, after=seq) == ["hand_dealt"]


def test_a_lobby_is_aborted_an_hour_after_its_last_change(trio, clock):
    party = Party.gather(trio)
    clock.run(HOUR_MS - 1)
    party.do(0, "bots").ok

    clock.run(HOUR_MS - 1)
    assert party.view()["phase"] == "lobby"
    clock.run(1)
    assert party.events()[-1]["reason"] == "idle"


def test_an_idle_lobby_stays_aborted_when_a_join_finds_it_so(trio, clock):
    party = Party.gather(trio[:2])
    clock.advance(HOUR_MS)

    assert trio[2].post("/games/join", {"code": party.view()["code"]}).refusal == "wrong_phase"
    assert party.view()["phase"] == "aborted"


def test_a_bot_moves_after_about_its_delay(api, clock):
    party = Party.gather([api.guest()], bots=["normal", "normal"], bot_delay_ms=1000).start()
    if party.view()["hand"]["turn"] == 0:
        pass_a_card(party).ok
    seq = party.view()["seq"]

    clock.run(749)
    assert event_types(party, after=seq) == []
    clock.run(501)
    assert event_types(party, after=seq) == ["card_passed"]


def test_a_bots_slam_counts_as_drawn_however_late_the_timer_is(api, clock):
    party, _ = fired([api.guest()], bots=["easy", "hard"])
    drawn = {seat: at - clock.ms for seat, at in snapshots.load(party.id).wakes.items()}

    clock.advance(CLOSES_MS + 1000)
    checks.sweep()

    assert elapsed(party.view()) == drawn
    assert party.view()["results"][0]["reason"] == "last"
