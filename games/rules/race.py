from games.rules import events as e
from games.rules import hands, verdict
from games.rules.clocks import everyone_has_slammed
from games.rules.decision import Decision
from games.rules.refusals import Refusal, Why
from games.rules.state import Slam, VoidReason

_LONGEST_REPORT_MS = 2**31  # any number may be sent, and this one is stored


def call_fire(decision: Decision, seat: int) -> None:
    hand = decision.state.current_hand
    if hand.fire:
        _time_slam(decision, seat, reported_ms=None, by_fire=True)
    else:
        decision.record(e.FireCalled(seat, hand.cards[seat], decision.unguessable()))


def slam(decision: Decision, seat: int, fire_id: str, reaction_ms: float | None) -> None:
    if fire_id != decision.state.current_fire.id:
        raise Refusal(Why.WRONG_FIRE_ID)
    reported_ms = None if reaction_ms is None else round(min(reaction_ms, _LONGEST_REPORT_MS))
    _time_slam(decision, seat, reported_ms, by_fire=False)


def close(decision: Decision) -> None:
    state = decision.state
    if found := verdict.judge(state, decision.occasion.trouble):
        hand, loser = state.current_hand, decision.occasion.chance.choice(found.losers)
        hands.end(decision, e.HandEnded(hand.number, state.current_fire.seat, loser, found.reason, found.reactions))
    else:
        call_off(decision)


def call_off(decision: Decision) -> None:
    decision.record(e.HandVoided(decision.state.current_hand.number, VoidReason.OUTAGE))


def _time_slam(decision: Decision, seat: int, reported_ms: int | None, by_fire: bool) -> None:
    state = decision.state
    after_ms = decision.occasion.arrived_at - state.current_fire.at
    elapsed_ms, early_ms = max(0, after_ms), 0 if by_fire else max(0, -after_ms)
    ms = verdict.counted_ms(elapsed_ms, reported_ms, state.options.lag_allowance_ms)
    decision.record(e.SlamTimed(Slam(seat, ms, elapsed_ms, by_fire, reported_ms, early_ms)))
    state = decision.state
    if everyone_has_slammed(state) and (decision.occasion.trouble.complete or verdict.is_beyond_trouble(state)):
        close(decision)
