from games.bots.pace import passes_before_bots_call, plan_wakes
from games.bots.turns import wake
from games.rules import commands as c
from games.rules import events as e
from games.rules.cards import has_four_of_a_kind
from games.rules.options import BotLevel
from games.rules.state import Phase, Slam
from tests.rules.random_games import at_every_table, steps_at
from tests.rules.table import position, types


def woken(table, seat, late_ms=0):
    return table.keep(wake(table.state, seat, table.occasion(queued_ms=late_ms)))


def test_a_bots_pass_is_its_own_and_not_marked_auto():
    table = position("AS AH AD KC", "KS KH KD QC", "QS QH QD AC", starter=1, bots={1: BotLevel.HARD})
    assert woken(table, 1) == [e.Passed(1, 2, "QC", auto=False)]


def test_a_bot_with_nothing_to_do_does_nothing():
    assert woken(position("AS AH AD KC", "KS KH KD QC", "QS QH QD AC", bots={1: BotLevel.HARD}), 1) == []


def test_someone_alone_with_bots_gets_a_turn_before_any_of_them_calls_fire():
    table = position("AS AH AD KC", "KS KH KD AC", "QS QH QD QC", starter=2, bots={1: BotLevel.HARD, 2: BotLevel.HARD})
    assert types(woken(table, 2)) == ["card_passed"]

    table = position("AS AH AD KC", "KS KH KD AC", "QS QH QD QC", bots={1: BotLevel.HARD, 2: BotLevel.HARD})
    assert woken(table, 2) == []
    table.move(0, c.PassCard("AS"))
    assert 2 in plan_wakes(table.state, table.log[-1:], {}, table.now, table.chance)
    assert types(woken(table, 2)) == ["fire_called"]


def test_among_several_people_a_bot_calls_fire_on_the_deal():
    table = position("AS AH AD KC", "KS KH KD AC", "QS QH QD QC", bots={2: BotLevel.HARD})
    assert types(woken(table, 2)) == ["fire_called"]


def test_a_bots_reaction_counts_as_drawn_however_late_the_timer_is():
    table = position("AS AH AD AC", "KS KH KD KC", "QS QH QD QC", bots={1: BotLevel.EASY})
    table.move(0, c.CallFire())
    drawn = plan_wakes(table.state, table.log[-1:], {}, table.now, table.chance)[1] - table.now
    table.wait(drawn + 9000)
    assert woken(table, 1, late_ms=9000) == [e.SlamTimed(Slam(1, drawn, drawn, by_fire=False))]


def test_an_autopilot_passes_rather_than_call_fire():
    table = position("AS AH AD AC", "KS KH KD QC", "QS QH QD KC")
    table.move(0, c.Leave())
    (passed,) = woken(table, 0)
    assert (types([passed]), passed.auto) == (["card_passed"], True)


def test_an_autopilot_never_slams():
    table = position("AS AH AD AC", "KS KH KD KC", "QS QH QD QC")
    table.move(1, c.Leave())
    table.move(0, c.CallFire())
    assert woken(table, 1) == []


def test_a_stale_wake_moves_for_nobody():
    table = position("AS AH AD KC", "KS KH KD QC", "QS QH QD AC")
    table.move(1, c.Leave())
    assert woken(table, 0) == woken(table, 1) == []


@at_every_table
def test_no_bot_times_out_and_no_autopilot_calls_fire_or_slams(players, variant):
    for step in steps_at(players, variant):
        cause = step.events[0]
        assert cause.timed_out is None or not step.state.seat(cause.timed_out).bot
        for event in (logged.event for logged in step.events):
            if isinstance(event, e.FireCalled | e.SlamTimed):
                seat = event.seat if isinstance(event, e.FireCalled) else event.slam.seat
                assert cause.moved == seat
                assert not step.state.seat(seat).autopilot


@at_every_table
def test_a_bot_that_could_call_fire_is_always_about_to_look(players, variant):
    for step in steps_at(players, variant):
        if step.state.phase is Phase.PASSING and step.state.hand.passes >= passes_before_bots_call(step.state):
            hand = step.state.hand
            for seat in (seat.number for seat in step.state.seats if seat.bot and seat.number not in step.wakes):
                assert hand.holds_traveling_card(seat) or not has_four_of_a_kind(hand.cards[seat])
