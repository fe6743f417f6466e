from games.rules.commands import CallFire, PassCard
from games.rules.visibility import event_view
from tests.rules.table import cards, position, types


def test_four_of_a_kind_calls_fire_shows_the_cards_and_wins_the_hand():
    table = position("AS AH AD AC", "KS KH KD QC", "QS QH QD KC")
    (called,) = table.move(0, CallFire())
    assert event_view(called, None).cards == table.hand.fire.cards == cards("AS AH AD AC")
    assert table.phase == "reacting"
    table.run_out_the_clock()
    assert table.result.winner == 0


def test_four_of_a_kind_among_five_cards_counts():
    table = position("AS AH AD KC", "KS KH KD QC", "QS QH QD AC")
    table.move(0, PassCard("KC"))
    table.move(1, CallFire())
    assert table.hand.fire.cards == cards("KS KH KD KC QC")


def test_a_dealt_set_can_be_called_at_once_and_out_of_turn():
    table = position("AS AH AD KC", "KS KH KD AC", "QS QH QD QC")
    assert types(table.move(2, CallFire())) == ["fire_called"]


def test_a_call_without_a_set_is_refused():
    table = position("AS AH AD KC", "KS KH KD QC", "QS QH QD AC")
    assert table.refusal(0, CallFire()) == "no_four_of_a_kind"


def test_the_server_never_calls_for_a_person():
    table = position("AS AH AD KC", "KS KH KD QC", "QS QH QD AC")
    table.move(0, PassCard("KC"))
    assert types(table.run_out_the_clock()) == ["card_passed"]
    assert (table.phase, table.held(1)) == ("passing", "KS KH KD KC")


def test_no_card_moves_after_fire():
    table = position("AS AH AD KC", "KS KH KD AC", "QS QH QD QC")
    table.move(2, CallFire())
    assert table.refusal(0, PassCard("KC")) == "wrong_phase"
