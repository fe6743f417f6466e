from games.rules.commands import Accept, CallFire, PassCard, Refuse
from games.rules.shown import OfferStatus, OfferView
from games.rules.visibility import event_view
from tests.rules.table import cards, position, types


def test_a_pass_is_first_an_offer_and_the_card_is_the_givers_until_accepted():
    table = position("AS AH AD KC 2C", "KS KH QD QC", "QS QH KD AC")
    assert types(table.move(0, PassCard("2C"))) == ["card_offered"]
    assert (table.held(0), table.held(1)) == ("AS AH AD KC 2C", "KS KH QD QC")
    assert (table.hand.turn, table.hand.passes, table.hand.offer) == (0, 0, OfferView(0, 1, OfferStatus.PENDING))


def test_an_accepted_card_moves_so_whoever_moves_holds_five():
    table = position("AS AH AD KC 2C", "KS KH QD QC", "QS QH KD AC")
    table.move(0, PassCard("2C"))
    assert types(table.move(1, Accept())) == ["card_passed"]
    assert (table.held(0), table.held(1)) == ("AS AH AD KC", "KS KH QD QC 2C")
    assert (table.hand.turn, table.hand.passes, table.hand.offer) == (1, 1, None)


def test_an_offer_is_made_and_refused_unseen():
    table = position("AS AH AD KC 2C", "KS KH QD QC", "QS QH KD AC")
    for seat, move in [(0, PassCard("2C")), (1, Refuse())]:
        (event,) = table.move(seat, move)
        assert [event_view(event, viewer).card for viewer in (0, 1, 2, None)] == ["2C", None, None, None]
        assert [table.you(viewer).offered for viewer in range(3)] == ["2C", None, None]


def test_after_the_deal_the_traveling_card_moves_in_secret():
    table = position("AS AH AD KC 2C", "KS KH QD QC", "QS QH KD AC")
    table.move(0, PassCard("2C"))
    (passed,) = table.move(1, Accept())
    assert (event_view(passed, 2).card, table.hand.traveling_card.dealt_to) == (None, 0)


def test_after_a_refusal_the_giver_must_pass_a_different_card():
    table = position("AS AH AD KC 2C", "KS KH QD QC", "QS QH KD AC")
    table.move(0, PassCard("2C"))
    table.move(1, Refuse())
    assert table.hand.offer == OfferView(0, 1, OfferStatus.REFUSED)
    assert table.you(0).passable == cards("AS AH AD KC")
    assert table.refusal(0, PassCard("2C")) == "card_was_refused"


def test_the_second_card_cannot_be_refused():
    table = position("AS AH AD KC 2C", "KS KH QD QC", "QS QH KD AC")
    table.move(0, PassCard("KC"))
    table.move(1, Refuse())
    assert types(table.move(0, PassCard("2C"))) == ["card_passed"]
    assert (table.held(1), table.hand.passes) == ("KS KH QD QC 2C", 1)
    assert table.refusal(1, Refuse()) == "no_offer"


def test_a_refused_traveling_card_forces_its_holder_to_break_a_set():
    table = position("AS AH AD AC 2C", "KS KH QD QC", "QS QH KD KC")
    table.move(0, PassCard("2C"))
    table.move(1, Refuse())
    assert table.you(0).passable == cards("AS AH AD AC")


def test_the_holder_cannot_call_fire_until_the_traveling_card_has_moved_on():
    table = position("AS AH AD AC 2C", "KS KH QD QC", "QS QH KD KC")
    assert table.refusal(0, CallFire()) == "holds_traveling_card"
    table.move(0, PassCard("2C"))
    assert table.refusal(0, CallFire()) == "holds_traveling_card"
    table.move(1, Accept())
    assert types(table.move(0, CallFire())) == ["fire_called"]


def test_fire_cancels_an_offer():
    table = position("AS AH AD KC 2C", "KS KH KD AC", "QS QH QD QC")
    table.move(0, PassCard("KC"))
    table.move(2, CallFire())
    assert (table.hand.offer, table.you(0).offered, table.held(0)) == (None, None, "AS AH AD KC 2C")
    assert table.refusal(1, Accept()) == "wrong_phase"


def test_an_offered_card_still_counts_towards_its_givers_set():
    table = position("AS AH AD AC KC", "KS KH QD 2C", "QS QH KD QC")
    table.move(0, PassCard("AS"))
    table.move(0, CallFire())
    assert table.hand.fire.cards == cards("AS AH AD AC KC")


def test_the_holder_slams_like_anyone_else():
    table = position("AS AH AD AC 2C", "KS KH KD KC", "QS QH QD QC")
    table.move(1, CallFire())
    assert table.refusal(0, CallFire()) == "holds_traveling_card"
    table.slam(0, after_ms=200)
    table.slam(2, after_ms=300)
    assert table.result.loser == 2
