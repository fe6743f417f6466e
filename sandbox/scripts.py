"""Checks, stores and finds what a test has fixed of a game's cards."""

from collections import Counter
from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from games.rules.cards import Card, deck_for, in_order, traveling_card_for
from games.rules.decision import Script
from games.rules.legal import phase_objection
from games.rules.options import MIN_PLAYERS
from games.rules.state import Phase, State
from games.services import locking
from sandbox.models import GameScript
from vatra_service.api.problems import FieldError, InvalidFields, Problem, invalid
from vatra_service.common.languages import fill

_BEFORE_THE_PUNISHMENT = {Phase.LOBBY, Phase.PASSING, Phase.REACTING, Phase.PAUSED}

Hands = Sequence[Sequence[Card]]


@transaction.atomic
def store(
    game_id: str, state: State, dealer: int | None = None, hands: Hands | None = None, deck: list[Card] | None = None
) -> None:
    """What is left out stays as an earlier script fixed it."""
    if refusal := phase_objection(state, _BEFORE_THE_PUNISHMENT):
        raise refusal
    locking.lock_games(lambda: [game_id])  # so that two scripts for one game take turns
    stored, _created = GameScript.objects.get_or_create(game_id=game_id)
    earlier = _deal(stored, state)
    stored.hand = _next_hand(state)
    stored.dealer = earlier.dealer if dealer is None else dealer
    stored.hands = earlier.hands if hands is None else hands
    stored.deck = stored.deck if deck is None else deck
    if problem := _objection(state, stored.dealer, stored.hands):
        raise problem
    stored.save()


def find(game_id: str, state: State) -> Script:
    """The engine calls this when it deals or shuffles."""
    stored = GameScript.objects.filter(game_id=game_id).first()
    if stored is None:
        return Script()
    deal = _deal(stored, state)
    dealer = _dealer_of(deal.hands) if deal.dealer is None else deal.dealer
    return Script(dealer, deal.hands, tuple(stored.deck))


def _next_hand(state: State) -> int:
    return state.hand.number + 1 if state.hand else 1


def _deal(stored: GameScript, state: State) -> Script:
    """Fixes nothing if that hand has been dealt, or if the lobby has changed so that it cannot be."""
    if stored.hand != _next_hand(state) or _objection(state, stored.dealer, stored.hands):
        return Script()
    return Script(stored.dealer, tuple(map(tuple, stored.hands)))


def _dealer_of(hands: Hands) -> int | None:
    """With the traveling card, the fifth card goes to the dealer's left."""
    return next(((seat - 1) % len(hands) for seat, hand in enumerate(hands) if len(hand) == 5), None)


def _objection(state: State, dealer: int | None, hands: Hands) -> Problem | None:
    """Why the rules could not make this the next deal."""
    seats = len(state.seats)
    if dealer is not None and dealer >= seats:
        return invalid("dealer", _("The last seat at this table is %(seat)s."), {"seat": seats - 1})
    if state.hand:
        in_turn = state.left_of(state.hand.dealer)
        if dealer not in (None, in_turn):
            return invalid("dealer", _("The deal moves to the left, so seat %(seat)s deals next."), {"seat": in_turn})
        dealer = in_turn
    return _objection_to_hands(state, dealer, hands) if hands else None


def _objection_to_hands(state: State, dealer: int | None, hands: Hands) -> Problem | None:
    seats = len(state.seats)
    if seats < MIN_PLAYERS:
        return invalid("hands", _("A deal needs %(least)s seats. Seat everyone first."), {"least": MIN_PLAYERS})
    if len(hands) != seats:
        return invalid("hands", _("Give one hand for each seat. There are %(seats)s."), {"seats": seats})
    extra = [traveling_card_for(seats)] if state.options.traveling_card else []
    deck, dealt = Counter([*deck_for(seats), *extra]), Counter(card for hand in hands for card in hand)
    if dealt != deck:
        return _wrong_cards(missing=deck - dealt, extra=dealt - deck)
    if dealer is None:
        dealer = _dealer_of(hands) or 0
    sizes = [4 + (len(extra) if seat == state.left_of(dealer) else 0) for seat in range(seats)]
    if [len(hand) for hand in hands] != sizes:
        return invalid("hands", _("In the order of the seats, the hands' sizes must be %(sizes)s."), {"sizes": sizes})
    return None


def _wrong_cards(missing: Counter[Card], extra: Counter[Card]) -> Problem:
    errors = []
    for name, cards, sentence in (
        ("missing", missing, _("The deal is missing %(missing)s.")),
        ("extra", extra, _("These cards are repeated, or not in this table's deck: %(extra)s.")),
    ):
        if cards:
            params = {name: list(in_order(cards))}
            errors.append(FieldError("hands", fill(sentence, params), params))
    return InvalidFields(errors)
