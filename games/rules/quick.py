"""A quick table has no host. It frees the seats of those who do not agree, and starts by itself."""

from games.rules import events as e
from games.rules import lobby
from games.rules.clocks import deadline
from games.rules.decision import Decision
from games.rules.options import MIN_PLAYERS, BotLevel
from games.rules.state import AbortReason, Phase

SEATS = 6
SEATS_WITH_BOTS = 4


def start_if_full(decision: Decision) -> None:
    state = decision.state
    if state.quick and state.phase is Phase.LOBBY and sum(seat.agreed for seat in state.seats) == SEATS:
        _start(decision)


def expire(decision: Decision) -> None:
    state = decision.state
    due_at = deadline(state) or 0
    starts = due_at == state.starts_at
    for seat in state.seats:
        if not seat.agreed and (starts or seat.agree_by <= due_at):
            decision.record(e.PlayerLeft(seat.number, seat.player_id))
    if starts:
        _start(decision)
    elif not decision.state.seats:
        decision.record(e.GameAborted(AbortReason.ABANDONED))


def _start(decision: Decision) -> None:
    if not decision.occasion.may_start:  # and there is no host to choose again
        decision.record(e.GameAborted(AbortReason.STAFF))
        return
    if (people := len(decision.state.seats)) < MIN_PLAYERS:
        for _ in range(SEATS_WITH_BOTS - people):
            lobby.add_bot(decision, BotLevel.NORMAL)
    lobby.start(decision)
