from functools import reduce
from itertools import chain, pairwise, product
from math import inf
from random import Random
from typing import get_args

import msgspec

from games.rules import events as e
from games.rules.cards import FULL_DECK, deck_for, in_order, traveling_card_for
from games.rules.clocks import deadline
from games.rules.commands import Action, Expire
from games.rules.decide import decide_move, decide_order
from games.rules.decision import Occasion
from games.rules.evolve import evolve, replay
from games.rules.refusals import Refusal
from games.rules.state import OVER, Phase, State
from games.rules.visibility import your_view
from tests.rules.random_games import TABLES, at_every_table, moves_by_action, random_games, some_steps_at, steps_at


def does_something(state, seat, move, occasion):
    try:
        decision = decide_move(state, seat, move, occasion)
    except Refusal:
        return False
    # Agreeing again is the one success that records nothing, and the one that is not listed.
    assert decision.events or (move.action is Action.AGREE and state.seat(seat).agreed)
    return bool(decision.events)


def test_the_random_games_reach_every_event_phase_and_action():
    steps = [step for table in TABLES for step in steps_at(*table)]
    events = [logged.event for step in steps for logged in step.events]
    assert set(map(type, events)) == set(get_args(e.AnyEvent))
    assert {event.reason for event in events if isinstance(event, e.HandEnded)} == {"last", "missed"}
    assert {event.reason for event in events if isinstance(event, e.GameAborted)} == {"stalemate", "abandoned", "staff"}
    sample = [step for table in TABLES for step in some_steps_at(*table, per_phase=4)]
    assert {step.state.phase for step in sample} == set(Phase)
    views = [your_view(step.state, seat.number, step.now) for step in sample for seat in step.state.seats]
    assert {action for view in views for action in view.actions} == set(Action)


@at_every_table
def test_no_card_is_lost_or_doubled(players, variant):
    deck = sorted([*deck_for(players), *[traveling_card_for(players)] * (variant == "traveling")])
    for step in steps_at(players, variant):
        if hand := step.state.hand:
            assert sorted(sum(hand.cards, ())) == deck
            assert all(held == in_order(held) for held in hand.cards)
        if punishment := step.state.punishment:
            assert in_order(punishment.deck) == FULL_DECK


@at_every_table
def test_a_hand_with_a_fire_has_exactly_one_loser(players, variant):
    for game in random_games(players, variant):
        fires = [logged.event for logged in game.log if isinstance(logged.event, e.FireCalled)]
        results = game.state.results
        if any(a.state.phase is Phase.REACTING and b.state.phase is Phase.ABORTED for a, b in pairwise(game.steps)):
            fires.pop()  # staff stopped the game in mid-race
        assert [result.winner for result in results] == [fire.seat for fire in fires]
        assert len({result.hand for result in results}) == len(results)
        for result in results:
            times = {reaction.seat: inf if reaction.ms is None else reaction.ms for reaction in result.reactions}
            assert sorted([result.winner, *times]) == list(range(players))
            assert times[result.loser] == max(times.values())
        losers = [result.loser for result in results]
        assert [seat.losses for seat in game.state.seats] == [losers.count(seat) for seat in range(players)]


@at_every_table
def test_replaying_the_entries_gives_the_state_also_when_read_back_from_json(players, variant):
    for game in random_games(players, variant):
        log = msgspec.json.decode(msgspec.json.encode(game.log), type=list[e.LoggedEvent])
        assert log == game.log
        assert [logged.seq for logged in log] == list(range(1, game.state.seq + 1))
        state = replay(log[:1])
        for step in game.steps[1:]:
            state = reduce(evolve, log[state.seq : step.state.seq], state)
            assert state == step.state
        assert replay(log) == game.state


@at_every_table
def test_a_state_survives_json(players, variant):
    for step in some_steps_at(players, variant, per_phase=4):
        assert msgspec.json.decode(msgspec.json.encode(step.state), type=State) == step.state


@at_every_table
def test_your_actions_are_exactly_what_succeeds(players, variant):
    chance = Random(0)
    for step in some_steps_at(players, variant, per_phase=4):
        state = step.state
        moments = [step.now, deadline(state) + 1] if state.phase is Phase.REACTING else [step.now]
        for now, seat in product(moments, [seat.number for seat in state.seats]):
            occasion, you = Occasion(now, now, chance), your_view(state, seat, now)
            moves = chain(*moves_by_action(state, seat).values())
            working = [move for move in moves if does_something(state, seat, move, occasion)]
            assert set(you.actions) == {move.action for move in working}
            assert set(you.passable) == {move.card for move in working if move.action is Action.PASS}


@at_every_table
def test_every_unfinished_state_has_a_deadline_which_moves_the_game_on(players, variant):
    for step in steps_at(players, variant):
        assert (deadline(step.state) is None) == (step.state.phase in OVER)
    for step in some_steps_at(players, variant, per_phase=1):
        state, chance = step.state, Random(0)
        for _ in range(200):  # three timeouts a seat end any game, if nobody moves
            if due := deadline(state):
                state = decide_order(state, Expire(), Occasion(due, due, chance)).state
        assert state.phase in OVER
