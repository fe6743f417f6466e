"""Each move here is wrong in two ways or more, and the refusal must name the first."""

from games.rules.commands import Accept, CallFire, Leave, PassCard, Refuse, Start
from games.rules.legal import role_objection
from tests.rules.table import position, started


def test_not_seated_comes_before_not_host_and_that_before_wrong_phase():
    table = started()
    table.move(1, Leave())
    assert role_objection(table.state, None, Start.action).why == "not_seated"
    assert table.refusal(1, Start()) == "not_seated"
    assert table.refusal(2, Start()) == "not_host"


def test_wrong_phase_comes_before_anything_about_the_move():
    table = position("AS AH AD AC", "KS KH KD QC", "QS QH QD KC")
    table.move(0, CallFire())
    table.run_out_the_clock()
    assert {table.refusal(1, move) for move in (PassCard("AS"), Accept(), CallFire())} == {"wrong_phase"}


def test_for_a_pass_the_turn_comes_first_then_a_pending_offer_then_the_card():
    table = position("AS AH AD KC 2C", "KS KH QD QC", "QS QH KD AC")
    table.move(0, PassCard("2C"))
    assert table.refusal(1, PassCard("QS")) == "not_your_turn"
    assert table.refusal(0, PassCard("QS")) == table.refusal(0, PassCard("2C")) == "offer_pending"
    table.move(1, Refuse())
    assert table.refusal(1, PassCard("2C")) == "not_your_turn"
    assert table.refusal(0, PassCard("QS")) == "card_not_held"


def test_for_an_answer_no_offer_comes_before_not_your_turn():
    table = position("AS AH AD KC 2C", "KS KH QD QC", "QS QH KD AC")
    assert table.refusal(2, Accept()) == "no_offer"
    table.move(0, PassCard("2C"))
    assert table.refusal(2, Accept()) == table.refusal(0, Refuse()) == "not_your_turn"


def test_for_fire_already_slammed_comes_first_then_the_traveling_card_then_the_set():
    table = position("AS AH AD KC 2C", "KS KH KD AC", "QS QH QD QC")
    table.move(2, CallFire())
    assert table.refusal(0, CallFire()) == "holds_traveling_card"
    table.slam(0)
    assert table.refusal(0, CallFire()) == "already_slammed"
