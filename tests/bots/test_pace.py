from random import Random
from statistics import median

import pytest

from games.bots.pace import plan_wakes
from games.rules import commands as c
from games.rules.clocks import awaited_seat, deadline
from games.rules.options import BotLevel
from games.rules.state import Phase
from tests.rules.random_games import at_every_table, steps_at
from tests.rules.table import position

TWO_BOTS = {1: BotLevel.NORMAL, 2: BotLevel.NORMAL}


def plan(table, pending=None, seed=0):
    """The wakes after the table's last event."""
    return plan_wakes(table.state, table.log[-1:], pending or {}, table.now, Random(seed))


def delays(table, seat):
    return [plan(table, seed=seed)[seat] - table.now for seed in range(300)]


def test_a_table_of_people_needs_no_wakes():
    assert plan(position("AS AH AD KC", "KS KH KD QC", "QS QH QD AC")) == {}


def test_a_bot_moves_after_about_the_bot_delay():
    table = position("AS AH AD KC", "KS KH KD QC", "QS QH QD AC", starter=1, bots=TWO_BOTS, bot_delay_ms=2000)
    assert 1500 <= min(delays(table, 1)) < 2000 < max(delays(table, 1)) <= 2500


def test_a_bot_moves_within_a_turn_shorter_than_its_delay():
    settings = {"bots": TWO_BOTS, "bot_delay_ms": 5000, "turn_seconds": 1}
    assert max(delays(position("AS AH AD KC", "KS KH KD QC", "QS QH QD AC", starter=1, **settings), 1)) < 1000


def test_every_bot_looks_at_a_deal_whether_or_not_it_holds_a_set():
    assert set(plan(position("AS AH AD KC", "KS KH KD AC", "QS QH QD QC", bots=TWO_BOTS))) == {1, 2}


def test_a_bot_looks_again_after_a_pass_that_may_have_rid_it_of_the_traveling_card():
    table = position("AS AH AD KC", "KS KH KD QC", "QS QH QD AC 2C", starter=2, bots=TWO_BOTS)
    table.move(2, c.PassCard("AC"))
    table.move(0, c.Accept())
    assert set(plan(table)) == {2}


def test_another_seats_doings_do_not_put_off_a_bots_move():
    table = position("AS AH AD KC", "KS KH KD QC", "QS QH QD AC", starter=1, bots={1: BotLevel.EASY})
    pending = plan(table)
    table.wait(300)
    table.move(2, c.Leave())
    assert plan(table, pending, seed=1) == pending


def test_an_autopilot_moves_at_a_bots_pace():
    table = position("AS AH AD KC", "KS KH KD QC", "QS QH QD AC", bot_delay_ms=2000)
    table.move(0, c.Leave())
    assert median(delays(table, 0)) == pytest.approx(2000, rel=0.05)


def test_a_wake_is_never_planned_in_the_past():
    table = position("AS AH AD KC", "KS KH KD QC", "QS QH QD AC")
    table.wait(table.ms_left - 10)
    table.move(0, c.Leave())
    assert plan(table) == {0: table.now}


@pytest.mark.parametrize(("level", "typical_ms"), [(BotLevel.EASY, 900), (BotLevel.NORMAL, 550), (BotLevel.HARD, 350)])
def test_reaction_times_are_drawn_around_the_levels_figure(level, typical_ms):
    table = position("AS AH AD AC", "KS KH KD QC", "QS QH QD KC", bots={1: level})
    table.move(0, c.CallFire())
    assert median(delays(table, 1)) == pytest.approx(typical_ms, rel=0.05)
    assert len(set(delays(table, 1))) > 100


def test_even_an_easy_bot_slams_inside_the_shortest_window():
    table = position("AS AH AD AC", "KS KH KD QC", "QS QH QD KC", bots={1: BotLevel.EASY}, reaction_seconds=1)
    table.move(0, c.CallFire())
    assert max(delays(table, 1)) < 1000


@at_every_table
def test_whoever_the_server_plays_for_is_woken_in_time_and_nobody_else(players, variant):
    for step in steps_at(players, variant):
        state, wakes = step.state, step.wakes
        bots = {seat.number for seat in state.seats if seat.bot}
        if state.phase is Phase.REACTING:
            fire = state.current_fire
            assert set(wakes) == {seat for seat in bots if not fire.has_heard_from(seat)}
            assert all(fire.at < at < fire.at + state.options.reaction_seconds * 1000 for at in wakes.values())
        else:
            played_for = bots | {seat.number for seat in state.seats if seat.autopilot}
            due = played_for & {awaited_seat(state)}
            assert due <= set(wakes) <= due | (bots if state.phase is Phase.PASSING else set())
            assert all(step.now <= at <= deadline(state) for at in wakes.values())
