from random import Random

from games.rules import events as e
from games.rules import hands
from games.rules.cards import Card, Cards, count_ranks, rank_of
from games.rules.decision import Decision
from games.rules.refusals import Refusal, Why


def pass_card(decision: Decision, card: Card, auto: bool = False) -> None:
    state = decision.state
    hand = state.current_hand
    if card not in hand.cards[hand.turn]:
        raise Refusal(Why.CARD_NOT_HELD, card=card)
    if hand.offer and card == hand.offer.card:
        raise Refusal(Why.CARD_WAS_REFUSED, card=card)
    if state.options.traveling_card and hand.offer is None:
        decision.record(e.Offered(hand.turn, state.left_of(hand.turn), card, auto))
    else:
        _move(decision, card, auto)


def accept(decision: Decision, auto: bool = False) -> None:
    offer = decision.state.current_hand.offer
    assert offer is not None
    _move(decision, offer.card, auto or offer.auto)


def refuse(decision: Decision) -> None:
    hand = decision.state.current_hand
    assert hand.offer is not None
    decision.record(e.Refused(hand.turn, decision.state.left_of(hand.turn), hand.offer.card, hand.offer.auto))


def sensible_pass(held: Cards, passable: Cards, traveling_card: Card | None, chance: Random) -> Card:
    """The traveling card if possible, else a card of the rarest rank. Ties go by lot: a fixed order blocks hands."""
    if traveling_card in passable:
        assert traveling_card is not None
        return traveling_card
    counts = count_ranks(held)
    rarest = min(counts[rank_of(card)] for card in passable)
    return chance.choice([card for card in passable if counts[rank_of(card)] == rarest])


def _move(decision: Decision, card: Card, auto: bool) -> None:
    giver = decision.state.current_hand.turn
    decision.record(e.Passed(giver, decision.state.left_of(giver), card, auto))
    hands.void_if_blocked(decision)
