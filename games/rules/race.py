from games.rules import events as e
from games.rules import hands
from games.rules.decision import Decision
from games.rules.refusals import Refusal, Why
from games.rules.state import LossReason, Reaction, Slam


def call_fire(decision: Decision, seat: int) -> None:
    hand = decision.state.current_hand
    if hand.fire:
        _time_slam(decision, seat, reaction_ms=None, by_fire=True)
    else:
        decision.record(e.FireCalled(seat, hand.cards[seat], decision.unguessable()))


def slam(decision: Decision, seat: int, fire_id: str, reaction_ms: float | None) -> None:
    if fire_id != decision.state.current_fire.id:
        raise Refusal(Why.WRONG_FIRE_ID)
    _time_slam(decision, seat, reaction_ms, by_fire=False)


def counted_ms(elapsed_ms: int, reaction_ms: float | None, lag_allowance_ms: int) -> int:
    """Believes a client's own timing as far as the lag allowance, and no further."""
    if reaction_ms is None:
        return elapsed_ms
    return round(min(max(reaction_ms, elapsed_ms - lag_allowance_ms, 0), elapsed_ms))


def close(decision: Decision) -> None:
    state = decision.state
    fire = state.current_fire
    slams = {slam.seat: slam for slam in fire.slams}
    racers = [seat.number for seat in state.seats if seat.number != fire.seat]
    if candidates := [seat for seat in racers if seat not in slams]:
        reason = LossReason.MISSED
    else:
        reason = LossReason.LAST
        slowest = max(slam.ms for slam in fire.slams)
        candidates = [seat for seat in racers if slams[seat].ms == slowest]
    reactions = tuple(
        Reaction(seat, slams[seat].ms, slams[seat].elapsed_ms) if seat in slams else Reaction(seat, None, None)
        for seat in racers
    )
    loser = decision.occasion.chance.choice(candidates)
    hands.end(decision, e.HandEnded(state.current_hand.number, fire.seat, loser, reason, reactions))


def _time_slam(decision: Decision, seat: int, reaction_ms: float | None, by_fire: bool) -> None:
    state = decision.state
    elapsed_ms = max(0, decision.occasion.arrived_at - state.current_fire.at)
    ms = counted_ms(elapsed_ms, reaction_ms, state.options.lag_allowance_ms)
    decision.record(e.SlamTimed(Slam(seat, ms, elapsed_ms, by_fire)))
    if len(decision.state.current_fire.slams) == len(state.seats) - 1:
        close(decision)
