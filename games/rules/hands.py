"""From one hand to the next, and to the end of the game."""

from games.rules import events as e
from games.rules import punishment
from games.rules.cards import deck_for, in_order, traveling_card_for
from games.rules.decision import Decision
from games.rules.state import AbortReason, TravelingCard

VOID_AFTER_PASSES_PER_SEAT = 40
STALEMATE_AFTER_VOIDS = 3


def deal(decision: Decision) -> None:
    state, chance = decision.state, decision.occasion.chance
    players = len(state.seats)
    script = decision.occasion.script(state)
    dealer = state.left_of(state.hand.dealer) if state.hand else script.dealer
    dealer = chance.randrange(players) if dealer is None else dealer
    extra = [traveling_card_for(players)] if state.options.traveling_card else []
    deck = [*deck_for(players), *extra]
    chance.shuffle(deck)
    cards = [deck[4 * seat : 4 * seat + 4] for seat in range(players)]
    cards[state.left_of(dealer)] += deck[4 * players :]
    cards = [list(hand) for hand in script.hands] or cards
    shown = next((TravelingCard(card, seat) for card in extra for seat in range(players) if card in cards[seat]), None)
    decision.record(e.Dealt(state.hand.number + 1 if state.hand else 1, dealer, shown, tuple(map(in_order, cards))))


def void_if_blocked(decision: Decision) -> None:
    hand = decision.state.current_hand
    if hand.passes < VOID_AFTER_PASSES_PER_SEAT * len(decision.state.seats):
        return
    decision.record(e.HandVoided(hand.number))
    if decision.state.voids_in_a_row >= STALEMATE_AFTER_VOIDS:
        stop_early(decision, AbortReason.STALEMATE)


def end(decision: Decision, ended: e.HandEnded) -> None:
    decision.record(ended)
    if decision.state.seat(ended.loser).losses >= decision.state.options.losses_to_end:
        punishment.begin(decision, ended.winner, ended.loser)


def stop_early(decision: Decision, reason: AbortReason) -> None:
    state = decision.state
    if not state.results:
        decision.record(e.GameAborted(reason))
        return
    loser = decision.occasion.chance.choice(state.lost_most)
    winner = next(result.winner for result in reversed(state.results) if result.winner != loser)
    punishment.begin(decision, winner, loser)
