from games.rules.clocks import deadline
from games.rules.commands import (
    Abort,
    Autopilot,
    CallFire,
    Expire,
    Leave,
    LinkRematch,
    NameCard,
    Refuse,
    RestartClock,
    Reveal,
)
from games.rules.events import GameAborted
from games.rules.options import BotLevel
from games.rules.state import AbortReason
from tests.rules.table import lobby, position, started, types


def block_hands(table, count):
    for _ in range(count):
        if table.phase == "paused":
            table.run_out_the_clock()
        events = table.block_the_hand()
    return events


def winner_and_loser(table):
    assert table.phase == "naming"
    return table.punishment.winner, table.punishment.loser


def test_the_game_ends_with_the_first_lost_hand():
    table = started()
    assert types(table.play_hand(winner=2, loser=1)) == ["slammed", "hand_ended", "punishment_started"]
    assert winner_and_loser(table) == (2, 1)


def test_a_longer_game_ends_when_one_player_has_lost_enough_and_the_last_caller_wins():
    table = started(4, losses_to_end=2)
    for loser in (1, 2, 3):
        table.play_hand(winner=0, loser=loser)
        assert table.phase == "paused"
    table.play_hand(winner=3, loser=1)
    assert winner_and_loser(table) == (3, 1)
    assert [seat.losses for seat in table.state.seats] == [0, 2, 1, 1]


def test_hands_are_a_pause_apart():
    table = started(losses_to_end=2, pause_seconds=7)
    table.play_hand(winner=0, loser=1)
    assert table.ms_left == 7000
    assert table.refusal(2, CallFire()) == "wrong_phase"
    assert types(table.run_out_the_clock()) == ["hand_dealt"]
    assert (table.hand.number, table.hand.passes, table.hand.fire) == (2, 0, None)


def test_a_hand_is_void_once_forty_cards_a_player_have_moved():
    table = started(4)
    assert types(table.block_the_hand()) == ["card_passed", "hand_voided"]
    assert (table.hand.passes, table.phase, table.ms_left, table.state.results) == (160, "paused", 4000, ())
    assert types(table.run_out_the_clock()) == ["hand_dealt"]


def test_refused_offers_do_not_count_towards_a_void_hand():
    table = position("AS AH AD KC 2C", "KS KH QD QC", "QS QH KD AC")
    for _ in range(120):
        table.pass_any_card()
        table.move((table.hand.turn + 1) % 3, Refuse())
        events = table.pass_any_card()
    assert types(events) == ["card_passed", "hand_voided"]


def test_three_void_hands_in_a_row_are_a_stalemate():
    table = started()
    assert block_hands(table, 3)[-1] == GameAborted(AbortReason.STALEMATE)
    assert (table.phase, table.hand.number, table.punishment) == ("aborted", 3, None)


def test_a_decided_hand_breaks_a_row_of_void_hands():
    table = started(losses_to_end=2)
    block_hands(table, 2)
    table.play_hand(winner=0, loser=1)
    block_hands(table, 2)
    assert table.phase == "paused"


def test_a_stalemate_after_a_lost_hand_leads_to_the_punishment():
    table = started(losses_to_end=2)
    table.play_hand(winner=2, loser=1)
    block_hands(table, 3)
    assert winner_and_loser(table) == (2, 1)


def test_a_game_is_abandoned_when_every_person_has_left_or_is_on_autopilot():
    table = position("AS AH AD KC", "KS KH QD QC", "QS QH KD AC", bots={2: BotLevel.EASY})
    table.move(1, Leave())
    for _ in range(2):
        table.run_out_the_clock()
        table.order(Autopilot())
        table.pass_any_card()
    assert table.run_out_the_clock()[-1] == GameAborted(AbortReason.ABANDONED)


def test_stopped_early_the_seat_with_most_losses_loses_to_the_latest_caller_among_the_others():
    table = started(4, losses_to_end=3)
    for winner, loser in [(0, 1), (2, 1), (1, 3)]:
        table.play_hand(winner, loser)
    for seat in range(4):
        table.move(seat, Leave())
    assert winner_and_loser(table) == (2, 1)


def test_stopped_early_a_tie_for_most_losses_is_drawn_by_lot():
    tables = [started(losses_to_end=2, seed=seed) for seed in range(20)]
    for table in tables:
        table.play_hand(winner=0, loser=1)
        table.play_hand(winner=1, loser=2)
        for seat in range(3):
            table.move(seat, Leave())
    assert set(map(winner_and_loser, tables)) == {(0, 1), (1, 2)}


def test_staff_can_abort_any_unfinished_game():
    racing, naming = position("AS AH AD AC", "KS KH KD QC", "QS QH QD KC"), started()
    racing.move(0, CallFire())
    naming.play_hand(winner=0, loser=1)
    for table in (lobby(), started(), racing, naming):
        assert table.order(Abort()) == [GameAborted(AbortReason.STAFF)]
        assert (table.phase, table.punishment, deadline(table.state)) == ("aborted", None, None)


def test_a_game_that_is_over_cannot_be_aborted_and_has_no_clock():
    finished, aborted = started(), started()
    finished.play_hand(winner=0, loser=1)
    finished.move(1, NameCard("AS"))
    finished.move(0, Reveal(all=True))
    aborted.order(Abort())
    for table in (finished, aborted):
        assert {table.order_refusal(order) for order in (Abort(), Expire(), RestartClock())} == {"wrong_phase"}


def test_a_rematch_waits_until_the_game_is_over():
    table = started()
    assert table.refusal(1, LinkRematch("next")) == "wrong_phase"
    table.order(Abort())
    assert types(table.move(1, LinkRematch("next"))) == ["rematch_created"]
    assert table.state.rematch == "next"
