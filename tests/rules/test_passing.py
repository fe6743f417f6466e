from games.rules.commands import Accept, PassCard, Refuse
from games.rules.visibility import event_view
from tests.rules.table import cards, position, types


def test_a_card_goes_to_the_left_and_its_receiver_moves_next():
    table = position("AS AH AD KC", "KS KH QD QC", "QS QH KD AC")
    assert types(table.move(0, PassCard("KC"))) == ["card_passed"]
    assert (table.held(0), table.held(1)) == ("AS AH AD", "KS KH KC QD QC")
    assert (table.hand.turn, table.hand.passes) == (1, 1)


def test_left_of_the_last_seat_is_the_first():
    table = position("AS AH AD KC", "KS KH QD QC", "QS QH KD AC", starter=2)
    table.move(2, PassCard("AC"))
    assert (table.hand.turn, table.held(0)) == (0, "AS AH AD AC KC")


def test_one_seat_moves_at_a_time():
    table = position("AS AH AD KC", "KS KH QD QC", "QS QH KD AC")
    assert table.refusal(1, PassCard("KS")) == "not_your_turn"
    assert [table.you(seat).passable for seat in range(3)] == [cards("AS AH AD KC"), (), ()]


def test_only_a_held_card_can_be_passed():
    table = position("AS AH AD KC", "KS KH QD QC", "QS QH KD AC")
    assert table.refusal(0, PassCard("KS")) == "card_not_held"


def test_the_card_just_received_may_be_passed_on():
    table = position("AS AH AD KC", "KS KH QD QC", "QS QH KD AC")
    table.move(0, PassCard("KC"))
    table.move(1, PassCard("KC"))
    assert table.held(2) == "AC KD KC QS QH"


def test_the_starter_holds_one_card_fewer_than_the_others_would():
    table = position("AS AH AD KC", "KS KH QD QC", "QS QH KD AC")
    counts = []
    for _ in range(3):
        table.pass_any_card()
        counts.append([len(table.you(seat).cards) for seat in range(3)])
    assert counts == [[3, 5, 4], [3, 4, 5], [4, 4, 4]]


def test_only_the_giver_and_the_receiver_learn_which_card_was_passed():
    table = position("AS AH AD KC", "KS KH QD QC", "QS QH KD AC")
    (passed,) = table.move(0, PassCard("KC"))
    assert [event_view(passed, seat).card for seat in (0, 1, 2, None)] == ["KC", "KC", None, None]


def test_cards_are_dealt_face_down():
    dealt = position("AS AH AD KC", "KS KH QD QC", "QS QH KD AC").log[-1].event
    assert [event_view(dealt, seat).cards for seat in (1, None)] == [cards("KS KH QD QC"), None]


def test_the_basic_game_has_no_offers():
    table = position("AS AH AD KC", "KS KH QD QC", "QS QH KD AC")
    table.move(0, PassCard("KC"))
    assert table.refusal(1, Accept()) == table.refusal(1, Refuse()) == "no_offer"
