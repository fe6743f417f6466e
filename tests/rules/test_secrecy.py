"""Each test builds a twin that differs only in cards a viewer may not know. The viewer must not tell the two apart."""

from itertools import chain
from random import Random

from msgspec.structs import replace

from games.bots.pace import plan_wakes
from games.bots.turns import wake
from games.rules import events as e
from games.rules import visibility
from games.rules.cards import FULL_DECK, in_order
from games.rules.commands import Action
from games.rules.decide import decide_move
from games.rules.decision import Occasion
from games.rules.refusals import Refusal
from games.rules.shown import CardPassed
from games.rules.state import Phase
from tests.rules.random_games import at_every_table, moves_by_action, some_steps_at, steps_at

SPECTATOR = None


def swaps(hands, open_seats, dice):
    """Maps each card in the other hands to the next of them in a random ring, so that none stays put."""
    hidden = [card for seat, held in enumerate(hands) if seat not in open_seats for card in held]
    dice.shuffle(hidden)
    return dict(zip(hidden, hidden[1:] + hidden[:1], strict=True))


def swapped(hands, swap):
    return tuple(in_order(swap.get(card, card) for card in held) for held in hands)


def twin_state(state, viewer, dice):
    if hand := state.hand:
        swap = swaps(hand.cards, {viewer, hand.fire.seat if hand.fire else None}, dice)
        offer = hand.offer and replace(hand.offer, card=swap.get(hand.offer.card, hand.offer.card))
        state = replace(state, hand=replace(hand, cards=swapped(hand.cards, swap), offer=offer))
    if state.phase in (Phase.NAMING, Phase.REVEALING):
        punishment = state.punishment
        face_down = punishment.deck[punishment.turned :]
        deck = (*punishment.deck[: punishment.turned], *dice.sample(face_down, len(face_down)))
        state = replace(state, punishment=replace(punishment, deck=deck, salt="another"))
    return state


def twin_event(event, viewer, dice):
    match event:
        case e.Dealt():
            return replace(event, cards=swapped(event.cards, swaps(event.cards, {viewer}, dice)))
        case e.Passed() if viewer in (event.giver, event.receiver):
            return event
        case e.Passed() | e.Offered() | e.Refused() if viewer != event.giver:
            return replace(event, card="AH" if event.card == "AS" else "AS")
        case e.DeckShuffled():
            return replace(event, deck=FULL_DECK, salt="another")
    return event


def view(state, viewer, now):
    return (
        [visibility.seat_view(state, seat, None, "", "") for seat in state.seats],
        visibility.hand_view(state),
        visibility.punishment_view(state),
        None if viewer is SPECTATOR else visibility.your_view(state, viewer, now),
    )


def events_seen(decision, viewer):
    return [visibility.event_view(logged.event, viewer) for logged in decision.events]


def answer(state, seat, move, now, chance):
    try:
        decision = decide_move(state, seat, move, Occasion(now, now, chance))
    except Refusal as refusal:
        return refusal.why, refusal.params
    shows_a_new_card = move.action in (Action.ACCEPT, Action.REVEAL)
    return "accepted" if shows_a_new_card else events_seen(decision, seat)


@at_every_table
def test_no_view_changes_with_hidden_cards(players, variant):
    dice = Random(0)
    for step in some_steps_at(players, variant, per_phase=4):
        for viewer in (SPECTATOR, *(seat.number for seat in step.state.seats)):
            assert view(twin_state(step.state, viewer, dice), viewer, step.now) == view(step.state, viewer, step.now)


@at_every_table
def test_a_read_tokens_view_changes_with_no_card_in_play_not_even_its_players_own(players, variant):
    def read(state, seat, now):
        return visibility.without_cards(visibility.your_view(state, seat, now))

    dice = Random(0)
    for step in some_steps_at(players, variant, per_phase=4):
        for seat in (seat.number for seat in step.state.seats):
            assert read(twin_state(step.state, SPECTATOR, dice), seat, step.now) == read(step.state, seat, step.now)


@at_every_table
def test_no_event_changes_with_hidden_cards(players, variant):
    dice = Random(0)
    for event in (logged.event for step in steps_at(players, variant) for logged in step.events):
        for viewer in (SPECTATOR, getattr(event, "receiver", 0), dice.randrange(players)):
            assert visibility.event_view(twin_event(event, viewer, dice), viewer) == visibility.event_view(
                event, viewer
            )


@at_every_table
def test_no_answer_or_refusal_changes_with_hidden_cards(players, variant):
    dice, chance, same_chance = Random(0), Random(1), Random(1)
    for step in some_steps_at(players, variant, per_phase=2):
        for seat in (seat.number for seat in step.state.seats):
            twin = twin_state(step.state, seat, dice)
            for move in chain(*moves_by_action(step.state, seat).values()):
                assert answer(twin, seat, move, step.now, chance) == answer(
                    step.state, seat, move, step.now, same_chance
                )


@at_every_table
def test_no_bots_timing_changes_with_hidden_cards(players, variant):
    dice = Random(0)
    for step in some_steps_at(players, variant, per_phase=12):
        events = [replace(logged, event=twin_event(logged.event, SPECTATOR, dice)) for logged in step.events]
        twin_plan = plan_wakes(twin_state(step.state, SPECTATOR, dice), events, step.pending, step.now, Random(1))
        assert twin_plan == plan_wakes(step.state, step.events, step.pending, step.now, Random(1))


@at_every_table
def test_no_bots_choice_changes_with_hidden_cards(players, variant):
    dice = Random(0)
    for step in some_steps_at(players, variant, per_phase=12):
        for seat, at in step.wakes.items():
            if step.state.seat(seat).bot and step.state.phase is not Phase.REVEALING:
                states = (step.state, twin_state(step.state, seat, dice))
                real, twin = (events_seen(wake(state, seat, Occasion(at, at, Random(1))), seat) for state in states)
                accepted = real and isinstance(real[0], CardPassed) and real[0].receiver == seat
                assert type(twin[0]) is CardPassed if accepted else twin == real
