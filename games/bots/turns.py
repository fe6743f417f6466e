from msgspec.structs import replace

from games.bots.pace import passes_before_bots_call
from games.bots.strategy import choose_move
from games.rules import visibility
from games.rules.clocks import awaited_seat
from games.rules.commands import Action, Autopilot
from games.rules.decide import decide_move, decide_order
from games.rules.decision import Decision, Occasion
from games.rules.state import State


def wake(state: State, seat: int, occasion: Occasion) -> Decision:
    """Lets a bot or an autopilot look at the table. One with nothing to do decides on no events."""
    level = state.seat(seat).bot
    if level is None:
        due = state.seat(seat).autopilot and seat == awaited_seat(state)
        return decide_order(state, Autopilot(), occasion) if due else Decision(state, occasion)
    hand = visibility.hand_view(state)
    assert hand is not None
    you = visibility.your_view(state, seat, occasion.arrived_at)
    if hand.passes < passes_before_bots_call(state):
        you = replace(you, actions=tuple(action for action in you.actions if action is not Action.FIRE))
    move = choose_move(level, hand, you, occasion.chance)
    return decide_move(state, seat, move, occasion) if move else Decision(state, occasion)
