"""When bots and autopilots next wake, to see whether they have a move.

Only what everyone can see decides that, so timing tells nothing about cards: a bot wakes whenever it might
have a move, and sometimes finds none.
"""

from collections.abc import Iterable, Iterator, Mapping
from random import Random

from games.rules import events as e
from games.rules.clocks import awaited_seat, deadline
from games.rules.options import BotLevel, Options
from games.rules.state import Phase, State
from games.rules.values import Moment

Wakes = Mapping[int, Moment]  # by seat

_TYPICAL_REACTION_MS = {BotLevel.EASY: 900, BotLevel.NORMAL: 550, BotLevel.HARD: 350}
_FASTEST_REACTION_MS = 150
_MARGIN_MS = 50  # kept clear of a deadline


def plan_wakes(state: State, logged: Iterable[e.LoggedEvent], pending: Wakes, now: Moment, chance: Random) -> Wakes:
    """The wakes after `logged` led to `state`. Those still `pending` keep their time while they make sense."""
    if not any(seat.bot or seat.autopilot for seat in state.seats):
        return {}
    events = [each.event for each in logged]
    if state.phase is Phase.REACTING:
        return _slams(state, chance) if any(isinstance(event, e.FireCalled) for event in events) else pending
    awaited = awaited_seat(state)
    if awaited is None:
        return {}
    wakes = {}
    if state.phase is Phase.PASSING:
        wakes = {seat: at for seat, at in pending.items() if state.seat(seat).bot}
        for seat in _may_have_a_new_set(state, events):
            if state.seat(seat).bot and seat not in wakes:
                wakes[seat] = _after_a_thought(state, now, chance)
    mover = state.seat(awaited)
    if mover.bot or mover.autopilot:
        same_wait = awaited in pending and state.waiting_since < now
        wakes[awaited] = pending[awaited] if same_wait else _after_a_thought(state, now, chance)
    return wakes


def latest_wake(state: State, now: Moment) -> Moment:
    return (deadline(state) or now) - _MARGIN_MS


def reaction_ms(level: BotLevel, options: Options, chance: Random) -> int:
    drawn = round(_TYPICAL_REACTION_MS[level] * chance.lognormvariate(0, 0.2))
    return min(max(drawn, _FASTEST_REACTION_MS), options.reaction_seconds * 1000 - _MARGIN_MS)


def passes_before_bots_call(state: State) -> int:
    """Someone who is alone with bots gets a turn before their first race."""
    hand = state.current_hand
    if hand.number > 1 or len(state.people) != 1:
        return 0
    return (state.people[0].number - state.left_of(hand.dealer)) % len(state.seats) + 1


def _may_have_a_new_set(state: State, events: list[e.AnyEvent]) -> Iterator[int]:
    """Seats that could now call Fire out of turn."""
    for event in events:
        ends_the_grace = isinstance(event, e.Passed) and state.current_hand.passes == passes_before_bots_call(state)
        if isinstance(event, e.Dealt) or ends_the_grace:
            yield from range(len(state.seats))
        elif isinstance(event, e.Passed) and state.options.traveling_card:
            yield event.giver


def _after_a_thought(state: State, now: Moment, chance: Random) -> Moment:
    thought = round(state.options.bot_delay_ms * chance.uniform(0.75, 1.25))
    return max(now, min(now + thought, latest_wake(state, now)))


def _slams(state: State, chance: Random) -> Wakes:
    fire = state.current_fire
    return {
        seat.number: fire.at + reaction_ms(seat.bot, state.options, chance)
        for seat in state.seats
        if seat.bot and seat.number != fire.seat
    }
