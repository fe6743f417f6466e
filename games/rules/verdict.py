"""Who was slowest, once the server's own delays are taken out."""

from typing import NamedTuple

from games.rules.state import Fire, LossReason, Reaction, Slam, State, is_implausible
from games.rules.trouble import REPEAT_MS, Trouble

_CLOCKS_AGREE_WITHIN_MS = 100


class Verdict(NamedTuple):
    reason: LossReason
    losers: list[int]  # several are equally slow
    reactions: tuple[Reaction, ...]


class _Timing(NamedTuple):
    """A slam's counted time, and between what its true time lies."""

    reaction: Reaction
    least_ms: int
    most_ms: int


def counted_ms(elapsed_ms: int, reaction_ms: float | None, allowance_ms: int) -> int:
    """Believes a client's own timing as far as the allowance, and no further."""
    if reaction_ms is None:
        return elapsed_ms
    return round(min(max(reaction_ms, elapsed_ms - allowance_ms, 0), elapsed_ms))


def is_beyond_trouble(state: State) -> bool:
    """Whether every time is exact already, so that nothing which the server may yet own up to could change it."""
    return all(state.seat(slam.seat).bot or slam.ms == slam.reported_ms for slam in state.current_fire.slams)


def judge(state: State, trouble: Trouble) -> Verdict | None:
    """None where the server's trouble leaves doubt about who was slowest."""
    fire = state.current_fire
    timings = {slam.seat: _timing(state, slam, trouble) for slam in fire.slams}
    racers = [seat.number for seat in state.seats if seat.number != fire.seat]
    reactions = tuple(timings[seat].reaction if seat in timings else Reaction(seat, None, None) for seat in racers)
    if missing := [seat for seat in racers if seat not in timings]:
        return None if trouble.lost_a_process else Verdict(LossReason.MISSED, missing, reactions)
    if any(slam.early_ms > _CLOCKS_AGREE_WITHIN_MS for slam in fire.slams):
        return None
    slowest = max(timing.most_ms for timing in timings.values())
    losers = [seat for seat in racers if timings[seat].most_ms == slowest]
    others = max((timings[seat].most_ms for seat in racers if seat not in losers), default=-1)
    surely = min(timings[seat].least_ms for seat in losers)
    if surely <= others or (len(losers) > 1 and surely < slowest):
        return None
    return Verdict(LossReason.LAST, losers, reactions)


def server_delay_ms(slam: Slam, fire: Fire, trouble: Trouble) -> int:
    slammed_at = fire.at + slam.elapsed_ms
    told_at = trouble.told_at(fire, slam.seat, slammed_at)
    return told_at - fire.at + trouble.out_ms(told_at, slammed_at)


def forgiven_ms(slam: Slam, fire: Fire, trouble: Trouble) -> int:
    """How far a reported time is believed, beyond the table's own allowance."""
    if trouble.lost_a_process:
        return slam.elapsed_ms
    return server_delay_ms(slam, fire, trouble) + (REPEAT_MS if _outage_was_near(slam, fire, trouble) else 0)


def _outage_was_near(slam: Slam, fire: Fire, trouble: Trouble) -> bool:
    return bool(trouble.outages_between(fire.at - REPEAT_MS, fire.at + slam.elapsed_ms))


def _timing(state: State, slam: Slam, trouble: Trouble) -> _Timing:
    fire = state.current_fire
    if state.seat(slam.seat).bot:
        return _Timing(Reaction(slam.seat, slam.ms, slam.elapsed_ms), slam.ms, slam.ms)
    delay_ms = server_delay_ms(slam, fire, trouble)
    if slam.reported_ms is not None:
        allowance_ms = state.options.lag_allowance_ms + forgiven_ms(slam, fire, trouble)
        ms = counted_ms(slam.elapsed_ms, slam.reported_ms, allowance_ms)
        implausible = is_implausible(ms, slam.reported_ms)
        return _Timing(Reaction(slam.seat, ms, slam.elapsed_ms, delay_ms, implausible), ms, ms)
    # Without a report, a slam that came after an outage had begun may have been tried at any time since.
    slammed_at = fire.at + slam.elapsed_ms
    told_at = trouble.told_at(fire, slam.seat, slammed_at)
    first_try_at = min([slammed_at, *(outage.began for outage in trouble.outages_between(fire.at, slammed_at))])
    if slam.seat in trouble.came_late and (trouble.lost_a_process or _outage_was_near(slam, fire, trouble)):
        first_try_at = told_at  # they may have been finding their way back to the server
    reaction = Reaction(slam.seat, slam.elapsed_ms - delay_ms, slam.elapsed_ms, delay_ms)
    return _Timing(reaction, max(0, first_try_at - told_at), slammed_at - told_at)
