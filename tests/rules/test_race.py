import re

import pytest

from games.rules.commands import CallFire, Leave, SlamTable
from games.rules.state import Reaction
from tests.rules.table import position, types


def race(**settings):
    """Seat 0 has called Fire. Seat 3 holds a set too."""
    table = position("AS AH AD AC", "KS KH KD QC", "QS QH QD KC", "JS JH JD JC", **settings)
    table.move(0, CallFire())
    return table


def reaction_of(table, seat):
    table.run_out_the_clock()
    return next(reaction for reaction in table.result.reactions if reaction.seat == seat)


def test_the_last_to_slam_loses_and_the_hand_ends_as_soon_as_everyone_has():
    table = race()
    assert types(table.slam(3, after_ms=200)) == types(table.slam(1, after_ms=300)) == ["slammed"]
    assert table.hand.fire.slammed == (3, 1)
    assert types(table.slam(2, after_ms=400))[:2] == ["slammed", "hand_ended"]
    assert (table.result.winner, table.result.loser, table.result.reason) == (0, 2, "last")
    assert table.result.reactions == (Reaction(1, 300, 300), Reaction(2, 400, 400), Reaction(3, 200, 200))


def test_each_fire_draws_an_unguessable_id():
    ids = {race(seed=seed).hand.fire.id for seed in range(10)}
    assert len(ids) == 10
    assert all(re.fullmatch("[0-9a-f]{32}", fire_id) for fire_id in ids)


def test_a_slam_must_quote_the_fire_id():
    assert race().refusal(1, SlamTable("a guess")) == "wrong_fire_id"


def test_slamming_in_advance_is_useless():
    table = position("AS AH AD AC", "KS KH KD QC", "QS QH QD KC")
    assert table.refusal(1, SlamTable("a guess")) == "wrong_phase"


def test_nobody_slams_twice_and_the_caller_not_at_all():
    table = race()
    table.slam(1)
    slam = SlamTable(table.hand.fire.id)
    assert table.refusal(1, slam) == table.refusal(0, slam) == "already_slammed"


def test_a_second_fire_with_a_set_is_a_slam():
    table = race()
    table.wait(250)
    assert types(table.move(3, CallFire())) == ["slammed"]
    assert reaction_of(table, 3) == Reaction(3, 250, 250)
    assert table.result.winner == 0


def test_a_second_fire_without_a_set_is_no_slam():
    assert race().refusal(1, CallFire()) == "no_four_of_a_kind"


def test_elapsed_runs_to_the_slams_arrival_however_long_it_then_queues():
    table = race()
    table.wait(900)
    table.move(1, SlamTable(table.hand.fire.id), queued_ms=700)
    assert reaction_of(table, 1) == Reaction(1, 200, 200)


def test_elapsed_is_never_below_zero():
    table = race()
    table.move(3, CallFire(), queued_ms=40)
    assert reaction_of(table, 3) == Reaction(3, 0, 0)


@pytest.mark.parametrize(
    ("elapsed", "allowance", "reported", "counted"),
    [
        (500, 300, None, 500),
        (500, 300, 320, 320),
        (500, 300, 320.6, 321),
        (500, 300, 0, 200),
        (500, 300, 9000, 500),
        (500, 300, 1e308, 500),
        (100, 300, 0, 0),
        (500, 0, 320, 500),
    ],
)
def test_a_reported_time_is_believed_as_far_as_the_lag_allowance(elapsed, allowance, reported, counted):
    table = race(lag_allowance_ms=allowance)
    table.slam(1, after_ms=elapsed, reaction_ms=reported)
    assert reaction_of(table, 1) == Reaction(1, ms=counted, elapsed_ms=elapsed, implausible=reported == 0)


def test_a_slow_connection_does_not_lose_the_race():
    table = race()
    table.slam(1, after_ms=300)
    table.slam(2, after_ms=400)
    table.slam(3, after_ms=550, reaction_ms=280)
    assert table.result.loser == 2


def test_the_race_closes_after_the_window_plus_the_allowance():
    table = race(reaction_seconds=2, lag_allowance_ms=150)
    assert table.ms_left == 2150
    assert types(table.slam(1, after_ms=2150)) == ["slammed"]
    table.wait(1)
    assert table.refusal(2, SlamTable(table.hand.fire.id)) == table.refusal(3, CallFire()) == "wrong_phase"


def test_a_slam_that_arrived_in_time_lands_after_the_deadline():
    table = race()
    table.wait(table.ms_left + 100)
    assert types(table.move(1, SlamTable(table.hand.fire.id), queued_ms=100)) == ["slammed"]


def test_whoever_never_slammed_loses_before_anyone_who_did():
    table = race()
    table.slam(1, after_ms=100)
    table.slam(3, after_ms=5300)
    assert reaction_of(table, 2) == Reaction(2, None, None)
    assert (table.result.loser, table.result.reason) == (2, "missed")


def test_among_several_who_missed_the_loser_is_drawn_by_lot():
    tables = [race(seed=seed) for seed in range(20)]
    for table in tables:
        table.slam(2)
        table.run_out_the_clock()
    assert {table.result.loser for table in tables} == {1, 3}


def test_among_several_tied_for_last_the_loser_is_drawn_by_lot():
    tables = [race(seed=seed) for seed in range(20)]
    for table in tables:
        for seat, ms in [(1, 200), (2, 400), (3, 400)]:
            table.slam(seat, after_ms=ms)
    assert {(table.result.loser, table.result.reason) for table in tables} == {(2, "last"), (3, "last")}


def test_the_race_is_decided_whoever_leaves():
    table = race()
    table.slam(1)
    table.slam(2)
    for seat in range(4):
        table.move(seat, Leave())
    assert table.phase == "reacting"
    table.run_out_the_clock()
    assert (table.phase, table.punishment.winner, table.punishment.loser) == ("naming", 0, 3)
