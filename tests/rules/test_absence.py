import pytest

from games.rules import commands as c
from games.rules.events import AutopilotChanged, Passed
from games.rules.state import Reaction
from tests.rules.table import cards, position, started, types


def time_out(table, seat, times):
    """The others pass in time, and the seat does not."""
    for _ in range(times):
        while table.hand.turn != seat:
            table.pass_any_card()
        events = table.run_out_the_clock()
    return events


def on_autopilot():
    """Seat 0 has timed out three times. Seat 2 has kept its queens."""
    table = position("AS AH AD KC", "KS KH KD AC", "QS QH QD QC")
    time_out(table, 0, times=3)
    assert table.state.seat(0).autopilot
    return table


def test_after_turn_seconds_the_server_passes_a_card_of_the_rarest_rank():
    table = position("AS AH AD KC", "KS KH QD QC", "QS QH KD AC", turn_seconds=12)
    assert table.ms_left == 12_000
    assert table.run_out_the_clock() == [Passed(0, 1, "KC", auto=True)]


def test_the_server_breaks_a_tie_between_rarest_ranks_by_lot():
    tables = [position("AS AH KC QC", "KS KH QD AD", "QS QH KD AC", seed=seed) for seed in range(20)]
    assert {table.run_out_the_clock()[0].card for table in tables} == {"KC", "QC"}


def test_the_server_offers_the_traveling_card_and_after_a_refusal_passes_another():
    table = position("AS AH AD KC 2C", "KS KH QD QC", "QS QH KD AC")
    table.run_out_the_clock()
    assert table.you(0).offered == "2C"
    table.move(1, c.Refuse())
    assert table.run_out_the_clock() == [Passed(0, 1, "KC", auto=True)]


def test_the_server_accepts_an_offer_and_the_timeout_is_the_receivers():
    table = position("AS AH AD KC 2C", "KS KH QD QC", "QS QH KD AC")
    table.move(0, c.PassCard("2C"))
    assert table.run_out_the_clock() == [Passed(0, 1, "2C", auto=True)]
    assert [seat.timeouts_in_a_row for seat in table.state.seats] == [0, 1, 0]


def test_the_server_names_a_random_card():
    tables = [started(seed=seed) for seed in range(10)]
    for table in tables:
        table.play_hand(winner=0, loser=1)
        assert types(table.run_out_the_clock()) == ["card_named"]
    assert len({table.punishment.named for table in tables}) > 5


def test_the_server_turns_the_rest_of_the_deck():
    table = started()
    table.play_hand(winner=0, loser=1)
    table.stack_the_deck("3S 4H 5C 7D")
    table.move(1, c.NameCard("7D"))
    table.move(0, c.Reveal())
    table.run_out_the_clock()
    assert (table.phase, table.punishment.revealed) == ("finished", cards("3S 4H 5C 7D"))


def test_an_offer_a_refusal_and_a_pass_each_restart_the_clock():
    table = position("AS AH AD KC 2C", "KS KH QD QC", "QS QH KD AC")
    for seat, move in [(0, c.PassCard("2C")), (1, c.Refuse()), (0, c.PassCard("KC"))]:
        table.wait(9000)
        table.move(seat, move)
        assert table.ms_left == 30_000


def test_naming_and_each_card_turned_restart_the_clock():
    table = started()
    table.play_hand(winner=0, loser=1)
    table.stack_the_deck("3S 4H 7D")
    for seat, move in [(1, c.NameCard("7D")), (0, c.Reveal()), (0, c.Reveal())]:
        table.wait(9000)
        table.move(seat, move)
        assert table.ms_left == 30_000


def test_leaving_resuming_and_a_redaction_leave_the_clock_running():
    table = on_autopilot()
    table.wait(9000)
    table.move(2, c.Leave())
    table.move(0, c.Resume())
    table.order(c.NoteRedaction())
    assert table.ms_left == 21_000


def test_three_timeouts_in_a_row_put_the_seat_on_autopilot():
    table = position("AS AH AD KC", "KS KH QD QC", "QS QH KD AC")
    assert types(time_out(table, 1, times=2)) == ["card_passed"]
    assert time_out(table, 1, times=1)[-1] == AutopilotChanged(1, on=True)


def test_a_move_of_ones_own_breaks_a_row_of_timeouts():
    table = position("AS AH AD KC", "KS KH QD QC", "QS QH KD AC")
    time_out(table, 0, times=2)
    for _ in range(3):
        table.pass_any_card()
    time_out(table, 0, times=2)
    assert not table.state.seat(0).autopilot


def test_resume_takes_the_seat_back_with_a_clean_slate():
    table = on_autopilot()
    assert table.move(0, c.Resume()) == [AutopilotChanged(0, on=False)]
    assert table.refusal(0, c.Resume()) == "wrong_phase"
    time_out(table, 0, times=2)
    assert not table.state.seat(0).autopilot


def test_any_accepted_command_takes_the_seat_back():
    table = on_autopilot()
    table.pass_any_card()
    table.pass_any_card()
    assert table.refusal(0, c.PassCard("2H")) == "card_not_held"
    assert types(table.pass_any_card()) == ["autopilot_changed", "card_passed"]
    assert not table.state.seat(0).autopilot


def test_a_slam_takes_the_seat_back():
    table = on_autopilot()
    table.move(2, c.CallFire())
    assert types(table.slam(0)) == ["autopilot_changed", "slammed"]


def test_leaving_puts_the_seat_on_autopilot_and_the_leaver_keeps_their_view():
    table = position("AS AH AD KC", "KS KH QD QC", "QS QH KD AC")
    assert types(table.move(1, c.Leave())) == ["player_left", "autopilot_changed"]
    assert (table.held(1), table.you(1).actions) == ("KS KH QD QC", ())


@pytest.mark.parametrize("move", [c.Resume(), c.PassCard("AS"), c.CallFire(), c.Leave()])
def test_leaving_after_the_start_is_final(move):
    table = position("AS AH AD AC", "KS KH KD QC", "QS QH QD KC")
    table.move(0, c.Leave())
    assert table.order(c.Join("p0")) == []
    assert table.refusal(0, move) == "not_seated"


def test_walking_away_is_no_way_to_avoid_losing():
    table = position("AS AH AD AC", "KS KH KD QC", "QS QH QD KC")
    table.move(2, c.Leave())
    table.move(0, c.CallFire())
    table.slam(1, after_ms=5000)
    table.run_out_the_clock()
    assert table.result.loser == 2


def test_a_wait_that_ran_out_in_an_outage_starts_again_in_full_and_is_nobodys_timeout():
    table = position("AS AH AD KC", "KS KH QD QC", "QS QH KD AC")
    table.wait(90_000)
    assert types(table.order(c.RestartClock())) == ["clock_restarted"]
    assert (table.ms_left, table.hand.passes, table.state.seat(0).timeouts_in_a_row) == (30_000, 0, 0)


def test_after_an_outage_a_race_reopens_but_elapsed_still_runs_from_the_fire():
    table = position("AS AH AD AC", "KS KH KD QC", "QS QH QD KC")
    table.move(0, c.CallFire())
    table.slam(1, after_ms=300)
    table.wait(60_000)
    table.order(c.RestartClock())
    assert table.ms_left == 5300
    table.slam(2, after_ms=61_000)
    assert table.result.reactions == (Reaction(1, 300, 300), Reaction(2, 61_000, 61_000))
